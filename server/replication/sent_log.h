// The updates that were sent to one client, until each is known to have arrived or is given up.
#pragma once

#include "common/base/array.h"
#include "common/protocol/acks.h"
#include "common/protocol/motion.h"
#include "common/protocol/time.h"
#include "server/replication/joint_snapshot.h"

enum { SENT_LOG_CAPACITY = 128, NO_RUN = UINT16_MAX };

typedef struct {
    uint32_t slot;
    uint16_t first_run;  // of a long list of a piece's members that went with it; or NO_RUN
    uint8_t home;        // a HomeKind
    MotionState motion;  // as the client will decode it
} SentMotion;

typedef ARRAY(SentMotion) SentMotions;

typedef enum {
    DELIVERY_UNKNOWN,
    DELIVERY_ARRIVED,
    DELIVERY_MISSED,  // the client may yet get it and draw it, but will take no baseline from it
} Delivery;

typedef struct {
    uint64_t tick;
    Nanoseconds sent_at;
    Delivery delivery;
    SentMotions motions;
    JointIds joints;
    bool has_shapes;
    uint32_t shapes_offset;
} SentUpdate;

typedef struct {
    SentUpdate ring[SENT_LOG_CAPACITY];  // by sequence number
    int64_t oldest, next;                // the sequence numbers that it holds
    int64_t newest_acked;
    uint64_t newest_acked_tick;
    Nanoseconds acked_at;
    uint64_t resolved_tick;     // it holds no update from this tick or before
    ARRAY(SentMotions) spares;  // the last to be freed is the likeliest to be in cache
} SentLog;

void sent_log_start(SentLog *sent, int64_t first_sequence, uint64_t tick, Nanoseconds now);
void sent_log_free(SentLog *sent);

static inline size_t sent_log_room(const SentLog *sent) {
    return SENT_LOG_CAPACITY - (size_t)(sent->next - sent->oldest);
}

/// Enters the update numbered `sent->next`, with no motions or joints yet. There must be room.
SentUpdate *sent_log_add(SentLog *sent, uint64_t tick, Nanoseconds now);

/// Returns the time since the newest of them was sent, or 0 if that one is no news.
Nanoseconds sent_log_acknowledge(SentLog *sent, const Acks *acks, Nanoseconds now);

/// How many of the oldest updates are known to have arrived or not, or must be given up to leave
/// room for `room` more. The updates of one tick are resolved together or not at all.
size_t sent_log_count_resolved(const SentLog *sent, size_t room);

/// Removes the oldest update, which is valid until the next is added.
const SentUpdate *sent_log_take(SentLog *sent);
