#include "server/replication/stream.h"

#include "common/base/memory.h"
#include "common/base/prefetch.h"

#define HEARTBEAT_INTERVAL (190 * MILLISECOND)
#define STALL_PATIENCE SECOND  // beyond the round trip, after which only heartbeats are sent

#define MIN_DEPTH_BYTES 400

#define JOINTS_SHARE 0.5  // of the budget, while there is news of joints

// Of what joints leave, shapes are sure of the first share while they are near, and of less beyond,
// down to the second. They also take whatever the slots leave.
#define NEAR_SHAPES_SHARE 0.5
#define FAR_SHAPES_SHARE 0.15
#define NEAR_SHAPES_DISTANCE 60.0  // m

enum {
    MAX_UPDATES_PER_SEND = 16,
    IMPACT_BYTES = 8,
    LEAST_JOINT_UPDATE_BYTES = MIN_DEPTH_BYTES / 2,  // holds any one joint, after any impacts
};

static void begin_world(Stream *stream, const NetSnapshot *snapshot, int64_t sequence,
                        Nanoseconds now) {
    stream->first_tick = snapshot->tick;
    stream->baselines = memory_allocate((size_t)snapshot->block_count * LANES, sizeof(Baseline));
    stream->sent_at = now - HEARTBEAT_INTERVAL;
    stream->chooser = (Chooser){.entry_bits = 100};
    estimate_create(&stream->estimate, snapshot);
    piece_ledger_create(&stream->pieces, snapshot);
    joint_backlog_create(&stream->joints, &snapshot->joints);
    shape_outflow_begin(&stream->shapes, snapshot->catalogue);
    stream->nearest = (NearestPieces){.phase = 37 * stream->player};
    sent_log_start(&stream->sent_log, sequence, snapshot->tick, now);
}

void stream_create(Stream *stream, uint32_t peer, uint32_t player, uint32_t kbit_s,
                   int64_t first_sequence, const NetSnapshot *snapshot, Nanoseconds now) {
    // A little more than one send's worth, since the depth is lost to the rate.
    double depth = fmax(kbit_s * 1000.0 / 8 / 25, MIN_DEPTH_BYTES);
    *stream = (Stream){.peer = peer,
                       .player = player,
                       .kbit_s = kbit_s,
                       .congestion = {.share = 1,
                                      .least = {INT64_MAX, INT64_MAX},
                                      .period_began = now,
                                      .judged_at = now},
                       .budget = bucket_for_cap(kbit_s, depth, now)};
    stream->full_rate = stream->budget.rate;
    begin_world(stream, snapshot, first_sequence, now);
}

static void end_world(Stream *stream) {
    estimate_destroy(&stream->estimate);
    piece_ledger_destroy(&stream->pieces);
    joint_backlog_destroy(&stream->joints);
    array_free(&stream->nearest.pieces);
    sent_log_free(&stream->sent_log);
    free(stream->baselines);
}

void stream_restart(Stream *stream, const NetSnapshot *snapshot, bool knew_last_world,
                    Nanoseconds now) {
    int64_t sequence = stream->sent_log.next;
    end_world(stream);
    begin_world(stream, snapshot, sequence, now);
    // A client that missed the last welcome still has shapes that it would have ended.
    uint32_t kept = snapshot->catalogue->kept_count;
    if (knew_last_world || kept < stream->kept_shapes) stream->kept_shapes = kept;
}

void stream_destroy(Stream *stream) {
    end_world(stream);
    shape_outflow_free(&stream->shapes);
}

void stream_scratch_free(StreamScratch *scratch) {
    array_free(&scratch->candidates);
    array_free(&scratch->nearest.bodies);
    array_free(&scratch->nearest.pieces);
}

// ---- Congestion ----
// Loss alone is no sign of it, since a radio link loses packets at any rate, and neither is delay
// alone, since routes change.

#define PERIOD (30 * SECOND)
#define JUDGING_INTERVAL SECOND
#define QUEUE_DELAY (60 * MILLISECOND)  // above the least round trip
#define HEAVY_LOSS 0.1
#define MIN_SHARE 0.1
#define MIN_GROWTH 0.04
#define RISING_DELAY (20 * MILLISECOND)  // from one judgement to the next

static void congestion_note_round_trip(Congestion *congestion, Nanoseconds sample,
                                       Nanoseconds now) {
    congestion->round_trip += (sample - congestion->round_trip) / (congestion->round_trip ? 8 : 1);
    if (now - congestion->period_began > PERIOD) {
        congestion->period_began = now;
        congestion->least[1] = congestion->least[0];
        congestion->least[0] = INT64_MAX;
    }
    // The smoothed figure, or one lucky packet on a jittery link would make all others look late.
    if (congestion->round_trip < congestion->least[0])
        congestion->least[0] = congestion->round_trip;
}

static bool is_congested(const Congestion *congestion) {
    const Nanoseconds *least = congestion->least;
    Nanoseconds queued = congestion->round_trip - (least[0] < least[1] ? least[0] : least[1]);
    return queued > QUEUE_DELAY
           && congestion->lost > HEAVY_LOSS * (congestion->arrived + congestion->lost);
}

/// Doubles for as long as the link takes more without delaying it. At the least growth alone, a bad
/// spell would slow a sound link for another 40 s.
static double next_growth(const Congestion *congestion) {
    if (congestion->round_trip - congestion->judged_round_trip > RISING_DELAY) return MIN_GROWTH;
    return fmin(fmax(2 * congestion->growth, MIN_GROWTH), 1);
}

static void congestion_note_update(Congestion *congestion, bool has_arrived, Nanoseconds now) {
    congestion->arrived += has_arrived;
    congestion->lost += !has_arrived;
    if (now - congestion->judged_at < JUDGING_INTERVAL) return;
    congestion->growth = is_congested(congestion) ? -0.3 : next_growth(congestion);
    congestion->share = fmin(fmax(congestion->share * (1 + congestion->growth), MIN_SHARE), 1);
    congestion->judged_round_trip = congestion->round_trip;
    congestion->arrived = congestion->lost = 0;
    congestion->judged_at = now;
}

// ---- Learning what arrived ----

void stream_acknowledge(Stream *stream, const ClientInput *input, Nanoseconds now) {
    Acks acks = {counter_expand(input->newest_update, stream->sent_log.next),
                 input->earlier_updates};
    Nanoseconds sample = sent_log_acknowledge(&stream->sent_log, &acks, now);
    Nanoseconds held = input->held_ms * MILLISECOND;
    if (sample > held && input->held_ms < MAX_HELD_MS)
        congestion_note_round_trip(&stream->congestion, sample - held, now);
}

/// The client may hold a slot's last entity until it is told what is there now, even if that is
/// nothing.
static void forget_reused_slots(Stream *stream, const NetSnapshot *snapshot) {
    for (size_t i = 0; i < snapshot->slots.newly_taken.count; i++) {
        uint32_t slot = snapshot->slots.newly_taken.items[i];
        Baseline *baseline = &stream->baselines[slot];
        bool is_known_empty =
            baseline->motion.mode == MOTION_GONE && baseline->in_flight + baseline->given_up == 0;
        if (is_known_empty) continue;
        *baseline = (Baseline){.in_flight = baseline->in_flight};
        estimate_set(&stream->estimate, slot, &baseline->motion, 0);
        estimate_mark_uncertain(&stream->estimate, slot);
    }
}

void stream_follow_snapshot(Stream *stream, const NetSnapshot *snapshot) {
    forget_reused_slots(stream, snapshot);
    piece_ledger_follow(&stream->pieces, snapshot, &stream->estimate, stream->baselines);
    joint_backlog_add(&stream->joints, &snapshot->joints.changed);
}

static bool is_of_earlier_occupant(const NetSnapshot *snapshot, uint32_t slot, uint64_t tick) {
    if (snapshot_is_piece(snapshot, slot)) return tick < snapshot_piece(snapshot, slot)->since;
    const SlotUse *use = slot_allocator_use(&snapshot->slots, slot);
    return use && tick < use->taken_tick;
}

static void give_up(Stream *stream, const SentUpdate *update, uint32_t slot) {
    Baseline *baseline = &stream->baselines[slot];
    bool is_sure = update->delivery == DELIVERY_MISSED && baseline->given_up < KEPT_STATES;
    baseline->given_up = is_sure ? (uint8_t)(baseline->given_up + 1) : KEPT_STATES;
    if (baseline->in_flight > 0) return;
    estimate_set(&stream->estimate, slot, &baseline->motion, baseline->tick);
    estimate_mark_uncertain(&stream->estimate, slot);
}

static void resolve_motion(Stream *stream, const NetSnapshot *snapshot, const SentUpdate *update,
                           const SentMotion *sent) {
    Baseline *baseline = &stream->baselines[sent->slot];
    baseline->in_flight--;
    if (is_of_earlier_occupant(snapshot, sent->slot, update->tick)) return;
    if (update->delivery != DELIVERY_ARRIVED)
        give_up(stream, update, sent->slot);
    else if (sent->home != HOME_AWAY)  // which is no state
        *baseline = (Baseline){sent->motion, (uint32_t)update->tick, baseline->in_flight, 0};
    if (stream->pieces.members)
        piece_ledger_resolve(&stream->pieces, snapshot, &stream->estimate, update, sent, baseline);
}

static void resolve_updates(Stream *stream, const NetSnapshot *snapshot, Nanoseconds now) {
    for (size_t n = sent_log_count_resolved(&stream->sent_log, MAX_UPDATES_PER_SEND); n > 0; n--) {
        const SentUpdate *update = sent_log_take(&stream->sent_log);
        const SentMotions *sent = &update->motions;
        congestion_note_update(&stream->congestion, update->delivery == DELIVERY_ARRIVED, now);
        for (size_t i = 0; i < sent->count; i++)
            prefetch(&stream->baselines[sent->items[i].slot], sizeof(Baseline));
        for (size_t i = 0; i < sent->count; i++)
            resolve_motion(stream, snapshot, update, &sent->items[i]);
        if (update->delivery != DELIVERY_ARRIVED)
            joint_backlog_add(&stream->joints, &update->joints);
        if (update->has_shapes)
            shape_outflow_resolve(&stream->shapes, update->shapes_offset,
                                  update->delivery == DELIVERY_ARRIVED);
    }
}

// ---- Sending ----

void stream_welcome(Stream *stream, const NetSnapshot *snapshot, uint16_t world_number,
                    Nanoseconds now, Outbox *outbox) {
    Message message;
    message.kind = MESSAGE_WELCOME;
    message.welcome =
        (Welcome){stream->player,     world_number,    (uint16_t)stream->sent_log.next,
                  snapshot->tick,     snapshot->world, stream->kbit_s,
                  stream->kept_shapes};
    bucket_fill(&stream->budget, now);
    if (message_send(&message, &stream->budget, stream->peer, outbox)) stream->sent_at = now;
}

static void record(Stream *stream, const NetSnapshot *snapshot, const Candidate *candidates,
                   const StreamScratch *scratch, Nanoseconds now) {
    const Update *update = &scratch->message.update;
    SentUpdate *logged = sent_log_add(&stream->sent_log, snapshot->tick, now);
    if (update->shapes.size > 0) {
        logged->has_shapes = true;
        logged->shapes_offset = update->shapes.offset;
        shape_outflow_note_sent(&stream->shapes, &update->shapes);
    }
    SentMotions *sent = &logged->motions;
    array_reserve(sent, update->entry_count);
    for (uint32_t i = 0; i < update->entry_count; i++) {
        uint32_t slot = candidates[i].slot;
        sent->items[sent->count++] =
            (SentMotion){slot, NO_RUN, (uint8_t)update->entries[i].home, scratch->decoded[i]};
        estimate_set(&stream->estimate, slot, &scratch->decoded[i], (uint32_t)snapshot->tick);
        stream->baselines[slot].in_flight++;
    }
    for (uint32_t i = 0; i < update->piece_count; i++)
        piece_ledger_note_sent(&stream->pieces, snapshot, &stream->estimate, &update->entries[i],
                               &sent->items[i]);
    stream->sent_at = now;
}

static Update *begin_update(const Stream *stream, const NetSnapshot *snapshot, MessageKind kind,
                            Message *message) {
    Update *update = &message->update;
    message->kind = kind;
    update->sequence = (uint16_t)stream->sent_log.next;
    update->tick = (uint16_t)snapshot->tick;
    update->baseline_age = (uint32_t)(snapshot->tick - stream->sent_log.resolved_tick);
    update->entry_count = update->joint_count = update->piece_count = update->run_count = 0;
    return update;
}

/// Sends one update of joints, if any are due. It takes the impacts with it.
static bool send_joints(Stream *stream, const NetSnapshot *snapshot, Message *message,
                        Nanoseconds now, Outbox *outbox) {
    Update *update = begin_update(stream, snapshot, MESSAGE_JOINT_UPDATE, message);
    joint_backlog_choose(&stream->joints, snapshot, &stream->estimate, update);
    double bytes = fmax(JOINTS_SHARE * stream->budget.tokens, LEAST_JOINT_UPDATE_BYTES);
    Bucket share = {.tokens = bytes};
    if (update->joint_count == 0 || !message_send(message, &share, stream->peer, outbox))
        return false;
    stream->budget.tokens -= bytes - share.tokens;
    joint_backlog_note_sent(&stream->joints, update,
                            &sent_log_add(&stream->sent_log, snapshot->tick, now)->joints);
    stream->sent_at = now;
    update->impact_count = 0;
    return true;
}

/// Puts the next bytes of shapes in the scratch's update, and returns whether there are any.
static bool offer_shapes(Stream *stream, const NetSnapshot *snapshot, const ClientCamera *camera,
                         StreamScratch *scratch) {
    ShapeSegment *segment = &scratch->message.update.shapes;
    nearest_queue_pieces(&stream->nearest, &stream->shapes, snapshot, camera->pose.position,
                         &scratch->nearest);
    shape_outflow_offer(&stream->shapes, snapshot->catalogue, segment);
    return segment->size > 0;
}

/// Lists the candidates, and leaves `shape_bytes` of the budget if the shapes' share is that much.
static void choose(Stream *stream, const NetSnapshot *snapshot, const ClientCamera *camera,
                   uint32_t shape_bytes, Candidates *candidates) {
    double budget = stream->budget.tokens;
    if (shape_bytes > 0) {
        double nearness =
            NEAR_SHAPES_DISTANCE / fmax((double)stream->nearest.distance, NEAR_SHAPES_DISTANCE);
        double share = fmax(NEAR_SHAPES_SHARE * nearness, FAR_SHAPES_SHARE);
        double most = shape_bytes < MAX_MESSAGE_BYTES ? shape_bytes : budget;
        budget -= fmin(share * (budget - UPDATE_HEADER_BYTES), most);
    }
    // Nobody is sent their own camera.
    estimate_set(&stream->estimate, stream->player, &snapshot->states[stream->player].motion,
                 (uint32_t)snapshot->tick);
    nearest_promote_wide_body(&stream->estimate, snapshot, camera->pose.position);
    choose_slots(&stream->chooser, &stream->estimate, &stream->pieces, snapshot, camera, budget,
                 candidates);
}

/// Sends one update with as many of the candidates as fit, and says how many that was. After the
/// last of them come as many of the offered shapes as fit.
static bool send_update(Stream *stream, const NetSnapshot *snapshot, const Candidate *candidates,
                        size_t *count, StreamScratch *scratch, Nanoseconds now, Outbox *outbox) {
    Update *update = begin_update(stream, snapshot, MESSAGE_UPDATE, &scratch->message);
    update->entry_count = (uint32_t)(*count < MAX_ENTRIES ? *count : MAX_ENTRIES);
    while (update->piece_count < update->entry_count
           && snapshot_is_piece(snapshot, candidates[update->piece_count].slot))
        update->piece_count++;
    if (update->piece_count > MAX_PIECE_ENTRIES)
        update->entry_count = update->piece_count = MAX_PIECE_ENTRIES;
    if (update->piece_count > 0) scratch->message.kind = MESSAGE_PIECE_UPDATE;
    if (*count > update->entry_count) update->shapes.size = 0;
    double room = fmin(stream->budget.tokens, MAX_MESSAGE_BYTES + MESSAGE_OVERHEAD_BYTES)
                  - UPDATE_HEADER_BYTES - IMPACT_BYTES * update->impact_count;
    Recipient recipient = {stream->baselines,  stream->chooser.threshold, stream->player,
                           stream->first_tick, stream->pieces.pieces,     room};
    entries_encode(&recipient, snapshot, candidates, update, scratch->decoded);

    double before = stream->budget.tokens;
    if (!message_send(&scratch->message, &stream->budget, stream->peer, outbox)) return false;
    record(stream, snapshot, candidates, scratch, now);
    *count = update->entry_count;
    chooser_note_sent(&stream->chooser, update,
                      before - stream->budget.tokens - update->shapes.size);
    return true;
}

bool stream_is_stalled(const Stream *stream, Nanoseconds now) {
    return now - stream->sent_log.acked_at > STALL_PATIENCE + stream->congestion.round_trip
           || sent_log_room(&stream->sent_log) < (size_t)2 * MAX_UPDATES_PER_SEND;
}

bool stream_send(Stream *stream, const NetSnapshot *snapshot, const ClientCamera *camera,
                 bool is_urgent, StreamScratch *scratch, Nanoseconds now, Outbox *outbox) {
    resolve_updates(stream, snapshot, now);
    stream->budget.rate = stream->congestion.share * stream->full_rate;
    bucket_fill(&stream->budget, now);
    if (stream->budget.tokens < stream_least_budget(stream)) return false;

    // On a thin link, joints and slots take turns.
    bool is_stalled = stream_is_stalled(stream, now);
    size_t updates = !is_stalled && !stream->were_slots_put_off
                     && send_joints(stream, snapshot, &scratch->message, now, outbox);
    stream->were_slots_put_off = updates > 0 && stream->budget.tokens < LEAST_JOINT_UPDATE_BYTES;
    if (stream->were_slots_put_off) return true;

    Candidates *candidates = &scratch->candidates;
    array_clear(candidates);
    array_reserve(candidates, 1);
    ShapeSegment *shapes = &scratch->message.update.shapes;
    shapes->size = 0;
    bool has_shapes = !is_stalled && offer_shapes(stream, snapshot, camera, scratch);
    if (!is_stalled) choose(stream, snapshot, camera, shapes->size, candidates);
    bool is_due = updates == 0 && (is_urgent || now - stream->sent_at >= HEARTBEAT_INTERVAL);
    if (candidates->count == 0 && !has_shapes && !is_due) return updates > 0;

    size_t done = 0;
    do {
        size_t count = candidates->count - done;
        if (!send_update(stream, snapshot, candidates->items + done, &count, scratch, now, outbox))
            break;
        scratch->message.update.impact_count = 0;
        done += count;
        updates++;
        has_shapes = has_shapes && offer_shapes(stream, snapshot, camera, scratch);
    } while ((done < candidates->count || has_shapes) && updates < MAX_UPDATES_PER_SEND
             && stream->budget.tokens > 4 * UPDATE_HEADER_BYTES);
    return updates > 0;
}
