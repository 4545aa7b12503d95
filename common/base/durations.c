#include "common/base/durations.h"

#include <stddef.h>

enum { SPLIT = 64 };  // buckets to a doubling; below twice this, each nanosecond has its own

static size_t bucket_of(uint64_t nanoseconds) {
    size_t shift = 0;
    while (nanoseconds >> shift >= 2 * (uint64_t)SPLIT) shift++;
    size_t bucket = shift * SPLIT + (size_t)(nanoseconds >> shift);
    return bucket < DURATIONS_BUCKETS ? bucket : DURATIONS_BUCKETS - 1;
}

static uint64_t middle_of(size_t bucket) {
    size_t shift = bucket < SPLIT ? 0 : bucket / SPLIT - 1;
    return ((uint64_t)(bucket - shift * SPLIT) << shift) + ((uint64_t)1 << shift) / 2;
}

void durations_add(Durations *durations, int64_t nanoseconds) {
    uint64_t duration = nanoseconds > 0 ? (uint64_t)nanoseconds : 0;
    durations->count++;
    durations->total += duration;
    if (duration > durations->longest) durations->longest = duration;
    durations->buckets[bucket_of(duration)]++;
}

/// The least duration that `percent` of them do not exceed.
static uint64_t percentile(const Durations *durations, uint64_t percent) {
    uint64_t rank = (durations->count * percent + 99) / 100, seen = 0;
    size_t bucket = 0;
    while ((seen += durations->buckets[bucket]) < rank) bucket++;
    uint64_t middle = middle_of(bucket);
    return middle < durations->longest ? middle : durations->longest;
}

DurationSummary durations_summarise(const Durations *durations) {
    if (durations->count == 0) return (DurationSummary){0};
    return (DurationSummary){.mean = (double)durations->total / (double)durations->count / 1e6,
                             .p50 = (double)percentile(durations, 50) / 1e6,
                             .p99 = (double)percentile(durations, 99) / 1e6,
                             .max = (double)durations->longest / 1e6};
}
