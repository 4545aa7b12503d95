// The updates to one client: what goes in them, coded against what, and how many bytes they take.
#pragma once

#include "common/protocol/messages.h"
#include "server/replication/belief.h"
#include "server/replication/congestion.h"
#include "server/replication/sent_log.h"

/// Each client is sent updates on one tick in this many.
enum { SEND_INTERVAL_TICKS = 2 };

/// The newest state of a slot that the client has acknowledged.
typedef struct {
    MotionState motion;  // MOTION_GONE when it has none
    uint32_t tick;       // its low bits
    uint8_t in_flight;
    // Later states that were given up, but that the client may keep all the same. KEPT_STATES
    // when it might even take one for the baseline.
    uint8_t given_up;
} Baseline;

typedef struct {
    uint32_t peer, player;
    uint32_t kbit_s;
    uint64_t first_tick;
    Belief belief;
    Baseline *baselines;  // by slot
    SentLog sent_log;
    Congestion congestion;
    Bucket budget;  // of bytes
    double full_rate;
    Nanoseconds sent_at;
    float threshold;       // the priority that it has lately taken to be sent
    float entry_bits;      // the recent mean
    double introductions;  // of bodies, that the overdue slots' share has yet to pay for
} Stream;

/// Memory that streams share, one at a time. All zeroes is ready to use.
typedef struct {
    Candidates candidates;
    Message message;
    MotionState decoded[MAX_ENTRIES];
} StreamScratch;

typedef struct {
    uint32_t peer, player;
    uint32_t kbit_s;
    int64_t first_sequence;
} StreamConfig;

void stream_create(Stream *stream, StreamConfig config, const Mirror *mirror, Nanoseconds now);
void stream_destroy(Stream *stream);

/// Forgets what the client has, for a new world. Sequence numbers and the budget run on.
void stream_restart(Stream *stream, const Mirror *mirror, Nanoseconds now);

/// The bytes that updates wait for. On a thin link, fewer and fuller ones spend less on headers.
static inline double stream_least_budget(const Stream *stream) {
    return 0.5 * stream->budget.depth;
}

/// Whether the client has acknowledged nothing for so long that it is sent only heartbeats.
bool stream_is_stalled(const Stream *stream, Nanoseconds now);

void stream_acknowledge(Stream *stream, const Input *input, Nanoseconds now);

/// Call it after every update of the mirror.
void stream_forget_vacated(Stream *stream, const Mirror *mirror);

/// Sends what the client most needs and the cap allows. The caller has filled in the pace, the
/// impacts and the fields about input of the update in `scratch`. With `has_answer`, that alone is
/// worth a message. Returns whether anything was sent.
bool stream_send(Stream *stream, const Mirror *mirror, const Sight *sight, bool has_answer,
                 StreamScratch *scratch, Nanoseconds now, Outbox *outbox);
