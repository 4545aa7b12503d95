// The system's clocks.
#pragma once

#include "common/protocol/time.h"

/// Monotonic time, from an arbitrary start.
Nanoseconds clock_now(void);

/// Seconds since 1970, for traces and logs; it may jump.
double clock_unix_seconds(void);

/// Returns early when a signal arrives.
void clock_sleep_until(Nanoseconds time);
