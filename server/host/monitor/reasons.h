// Why a connection ended, as the log and the metrics name it.
#pragma once

#include "common/protocol/outbox.h"

enum { REASON_COUNT = DISCONNECT_REPLACED + 1 };

typedef struct {
    const char *label;  // in the metrics
    const char *words;  // in the log
} ReasonText;

/// Takes any number, since a client may send any.
const ReasonText *reason_of(uint32_t disconnect_reason);
