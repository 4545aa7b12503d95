// The unit of time that everything is passed, and its conversions. The clock is in common/system.
#pragma once

#include <stdint.h>

#include "common/protocol/limits.h"

typedef int64_t Nanoseconds;

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

static inline double time_to_seconds(Nanoseconds time) {
    return (double)time / SECOND;
}

static inline Nanoseconds time_from_seconds(double seconds) {
    return (Nanoseconds)(seconds * SECOND);
}

static inline Nanoseconds time_from_ticks(int64_t ticks) {
    return ticks / TICKS_PER_SECOND * SECOND + ticks % TICKS_PER_SECOND * SECOND / TICKS_PER_SECOND;
}
