// Statistics of any number of durations, in fixed memory.
#pragma once

#include <stdint.h>

/// Each doubling of the duration is split into 64 buckets, up to 2^46 ns, which is 19 hours.
enum { DURATIONS_BUCKETS = 41 * 64 };

/// All zeroes is empty.
typedef struct {
    uint64_t count, total, longest;  // ns
    uint64_t buckets[DURATIONS_BUCKETS];
} Durations;

/// In milliseconds. The mean and the maximum are exact, and the percentiles are within 1%.
typedef struct {
    double mean, p50, p99, max;
} DurationSummary;

void durations_add(Durations *durations, int64_t nanoseconds);

/// All zeroes when nothing was added.
DurationSummary durations_summarise(const Durations *durations);
