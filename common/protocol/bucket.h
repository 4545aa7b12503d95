// A token bucket. In any one second it gives out at most `rate` + `depth`.
#pragma once

#include <stdbool.h>

#include "common/protocol/time.h"

typedef struct {
    double rate;  // per second
    double depth, tokens;
    Nanoseconds filled_at;
} Bucket;

/// The bytes that ENet's own pings and acknowledgements may take in a second, headers included.
#define TRANSPORT_BYTES_PER_SECOND 250

static inline Bucket bucket_full(double rate, double depth, Nanoseconds now) {
    return (Bucket){rate, depth, depth, now};
}

/// A bucket of bytes that keeps a connection within `kbit_s` in every second.
static inline Bucket bucket_for_cap(double kbit_s, double depth, Nanoseconds now) {
    return bucket_full(kbit_s * 1000 / 8 - TRANSPORT_BYTES_PER_SECOND - depth, depth, now);
}

static inline void bucket_fill(Bucket *bucket, Nanoseconds now) {
    if (now <= bucket->filled_at) return;
    bucket->tokens += bucket->rate * time_to_seconds(now - bucket->filled_at);
    if (bucket->tokens > bucket->depth) bucket->tokens = bucket->depth;
    bucket->filled_at = now;
}

/// Fills it, and says whether it then holds a whole token.
static inline bool bucket_has_token(Bucket *bucket, Nanoseconds now) {
    bucket_fill(bucket, now);
    return bucket->tokens >= 1;
}

/// The same, and takes that token.
static inline bool bucket_take(Bucket *bucket, Nanoseconds now) {
    if (!bucket_has_token(bucket, now)) return false;
    bucket->tokens--;
    return true;
}
