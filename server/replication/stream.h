// The updates to one client: sending them within its bandwidth, and learning which arrived.
#pragma once

#include "server/replication/choose.h"
#include "server/replication/entries.h"
#include "server/replication/joint_backlog.h"
#include "server/replication/sent_log.h"
#include "server/replication/shapes/nearest.h"

/// How much of its cap a client's link can really carry.
typedef struct {
    double share;            // of the cap
    Nanoseconds round_trip;  // smoothed; 0 until it is measured

    // The least round trips of this period and the last stand for the link when it is empty.
    Nanoseconds least[2], period_began;

    uint32_t arrived, lost;  // updates, since `judged_at`
    Nanoseconds judged_at, judged_round_trip;
    double growth;  // of the share, at the last judgement
} Congestion;

typedef struct {
    uint32_t peer, player;
    uint32_t kbit_s;
    uint64_t first_tick;
    ClientEstimate estimate;
    Chooser chooser;
    Baseline *baselines;  // by slot
    PieceLedger pieces;
    JointBacklog joints;
    bool were_slots_put_off;  // at the last send, since joints took the budget
    ShapeOutflow shapes;
    NearestPieces nearest;
    uint32_t kept_shapes;  // as the welcome gives it
    SentLog sent_log;
    Congestion congestion;
    Bucket budget;  // of bytes
    double full_rate;
    Nanoseconds sent_at;
} Stream;

/// Memory that streams share, one at a time. All zeroes is ready to use.
typedef struct {
    Candidates candidates;
    NearestScratch nearest;
    Message message;
    MotionState decoded[MAX_ENTRIES];
} StreamScratch;

void stream_scratch_free(StreamScratch *scratch);

void stream_create(Stream *stream, uint32_t peer, uint32_t player, uint32_t kbit_s,
                   int64_t first_sequence, const NetSnapshot *snapshot, Nanoseconds now);
void stream_destroy(Stream *stream);

/// Forgets what the client has, for a new world, but for the shapes that stay. Sequence numbers and
/// the budget run on.
void stream_restart(Stream *stream, const NetSnapshot *snapshot, bool knew_last_world,
                    Nanoseconds now);

/// The bytes that updates wait for. On a thin link, fewer and fuller ones spend less on headers.
static inline double stream_least_budget(const Stream *stream) {
    return 0.5 * stream->budget.depth;
}

/// Whether the client has acknowledged nothing for so long that it is sent only heartbeats.
bool stream_is_stalled(const Stream *stream, Nanoseconds now);

void stream_acknowledge(Stream *stream, const ClientInput *input, Nanoseconds now);

/// Call it on every tick, once the snapshot is up to date.
void stream_follow_snapshot(Stream *stream, const NetSnapshot *snapshot);

void stream_welcome(Stream *stream, const NetSnapshot *snapshot, uint16_t world_number,
                    Nanoseconds now, Outbox *outbox);

/// Sends what the client most needs and the cap allows. The caller has filled in the pace, the
/// impacts and the fields about input of the update in `scratch`. With `is_urgent`, those alone are
/// worth a message. Returns whether anything was sent.
bool stream_send(Stream *stream, const NetSnapshot *snapshot, const ClientCamera *camera,
                 bool is_urgent, StreamScratch *scratch, Nanoseconds now, Outbox *outbox);
