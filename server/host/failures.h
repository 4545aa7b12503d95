// Errors that a server survives. They make its exit status 1.
#pragma once

#include "common/base/error.h"
#include "common/base/log.h"

typedef struct {
    bool has_any;
} Failures;

static inline void failures_add(Failures *failures, const Error *error) {
    log_error("%s", error->message);
    failures->has_any = true;
}
