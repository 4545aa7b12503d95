// What the soak's checks have found wrong.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

typedef enum {
    CHECK_FINITE,
    CHECK_GROUND,
    CHECK_ENERGY,
    CHECK_JOINTS,
    CHECK_MEMORY,
    CHECK_SHOTS,
    CHECK_CAP,
    CHECK_CONVERGENCE,
    CHECK_PIECES,
    CHECK_CONNECTION,
    CHECK_COUNT
} Check;

typedef struct {
    Check check;
    uint64_t tick;  // of the run
    Error cause;
} Violation;

/// Keeps the first violation of each check, since one fault tends to bring many.
typedef struct {
    uint64_t tick;  // the present one
    Violation items[CHECK_COUNT];
    size_t count;
} Findings;

const char *check_name(Check check);

__attribute__((format(printf, 3, 4))) void findings_add(Findings *findings, Check check,
                                                        const char *format, ...);

/// NULL while the check has held.
const Violation *findings_of(const Findings *findings, Check check);
