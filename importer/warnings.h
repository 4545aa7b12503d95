// What the user should know about an import that succeeds.
#pragma once

#include <stddef.h>

#include "common/base/error.h"

enum { MAX_WARNINGS = 20 };

typedef struct {
    Error first[MAX_WARNINGS];
    size_t count;  // of all
} Warnings;

__attribute__((format(printf, 2, 3))) void warnings_add(Warnings *warnings, const char *format,
                                                        ...);

/// To standard error.
void warnings_print(const Warnings *warnings);
