#include "server/replication/stream.h"

#include "common/base/memory.h"
#include "common/base/prefetch.h"
#include "server/replication/choose.h"
#include "server/replication/entries.h"
#include "server/replication/tenants.h"

#define HEARTBEAT_INTERVAL (190 * MILLISECOND)
#define STALL_PATIENCE SECOND  // beyond the round trip, after which only heartbeats are sent

#define MIN_DEPTH_BYTES 400
#define FILL 0.94  // of the budget, to plan for; what is left over is kept for the next time
#define OVERDUE_SHARE 0.5  // of that, which overdue slots are sure of

enum {
    FINAL_ENTRY_BYTES = 12,  // about: a whole pose at the finest level
    HEADER_BYTES = MESSAGE_OVERHEAD_BYTES + 13,
    MAX_UPDATES_PER_SEND = 16,
};

static void begin_world(Stream *stream, const Mirror *mirror, int64_t sequence, Nanoseconds now) {
    stream->first_tick = mirror->tick;
    stream->baselines = memory_allocate((size_t)mirror->block_count * LANES, sizeof(Baseline));
    stream->sent_at = now - HEARTBEAT_INTERVAL;
    stream->threshold = 0;
    stream->entry_bits = 100;
    belief_create(&stream->belief, mirror);
    sent_log_start(&stream->sent_log, sequence, mirror->tick, now);
}

void stream_create(Stream *stream, StreamConfig config, const Mirror *mirror, Nanoseconds now) {
    // A little more than one send's worth, since the depth is lost to the rate.
    double depth = fmax(config.kbit_s * 1000.0 / 8 / 25, MIN_DEPTH_BYTES);
    *stream = (Stream){.peer = config.peer,
                       .player = config.player,
                       .kbit_s = config.kbit_s,
                       .congestion = congestion_start(now),
                       .budget = bucket_for_cap(config.kbit_s, depth, now)};
    stream->full_rate = stream->budget.rate;
    begin_world(stream, mirror, config.first_sequence, now);
}

void stream_restart(Stream *stream, const Mirror *mirror, Nanoseconds now) {
    int64_t sequence = stream->sent_log.next;
    stream_destroy(stream);
    begin_world(stream, mirror, sequence, now);
}

void stream_destroy(Stream *stream) {
    belief_destroy(&stream->belief);
    sent_log_free(&stream->sent_log);
    free(stream->baselines);
}

// ---- Learning what arrived ----

void stream_acknowledge(Stream *stream, const Input *input, Nanoseconds now) {
    Acks acks = {counter_expand(input->newest_update, stream->sent_log.next),
                 input->earlier_updates};
    Nanoseconds sample = sent_log_acknowledge(&stream->sent_log, &acks, now);
    Nanoseconds held = input->held_ms * MILLISECOND;
    if (sample > held && input->held_ms < MAX_HELD_MS)
        congestion_note_round_trip(&stream->congestion, sample - held, now);
}

/// The client may hold a slot's last occupant until it is told what is there now, even if that is
/// nothing.
void stream_forget_vacated(Stream *stream, const Mirror *mirror) {
    for (size_t i = 0; i < mirror->vacated.count; i++) {
        uint32_t slot = mirror->vacated.items[i];
        Baseline *baseline = &stream->baselines[slot];
        bool is_known_empty =
            baseline->motion.mode == MOTION_GONE && baseline->in_flight + baseline->given_up == 0;
        if (is_known_empty) continue;
        *baseline = (Baseline){.in_flight = baseline->in_flight};
        belief_set(&stream->belief, slot, &baseline->motion, 0);
        belief_doubt(&stream->belief, slot);
    }
}

static void settle_motion(Stream *stream, const Mirror *mirror, const SentUpdate *update,
                          const SentMotion *sent) {
    Baseline *baseline = &stream->baselines[sent->slot];
    baseline->in_flight--;
    if (update->tick < tenants_vacated_tick(mirror, sent->slot)) return;
    if (update->fate == FATE_ARRIVED) {
        *baseline = (Baseline){sent->motion, (uint32_t)update->tick, baseline->in_flight, 0};
        return;
    }
    bool is_sure = update->fate == FATE_MISSED && baseline->given_up < KEPT_STATES;
    baseline->given_up = is_sure ? (uint8_t)(baseline->given_up + 1) : KEPT_STATES;
    if (baseline->in_flight > 0) return;
    belief_set(&stream->belief, sent->slot, &baseline->motion, baseline->tick);
    belief_doubt(&stream->belief, sent->slot);
}

static void settle(Stream *stream, const Mirror *mirror, Nanoseconds now) {
    for (size_t n = sent_log_count_settled(&stream->sent_log, MAX_UPDATES_PER_SEND); n > 0; n--) {
        const SentUpdate *update = sent_log_take(&stream->sent_log);
        const SentMotions *sent = &update->motions;
        congestion_note_update(&stream->congestion, update->fate == FATE_ARRIVED, now);
        for (size_t i = 0; i < sent->count; i++)
            prefetch(&stream->baselines[sent->items[i].slot], sizeof(Baseline));
        for (size_t i = 0; i < sent->count; i++)
            settle_motion(stream, mirror, update, &sent->items[i]);
    }
}

// ---- Sending ----

/// How many entries to plan for, in the updates that `bytes` can pay for.
static size_t entries_for(const Stream *stream, double bytes) {
    double headers = HEADER_BYTES * ceil(bytes / (MAX_MESSAGE_BYTES + MESSAGE_OVERHEAD_BYTES + 64));
    return (size_t)fmax(8 * (bytes - headers) / (double)stream->entry_bits, 1);
}

/// Introductions count towards the share of this send and the next few, so that a newcomer still
/// gets the nearest bodies first.
static void promote_overdue(Stream *stream, const Mirror *mirror, double bytes) {
    double share = OVERDUE_SHARE * bytes / FINAL_ENTRY_BYTES;
    belief_promote(&stream->belief, mirror, (int)(share - stream->introductions));
    stream->introductions = fmin(fmax(stream->introductions - share, 0), 4 * share);
}

static void choose(Stream *stream, const Mirror *mirror, const Sight *sight,
                   Candidates *candidates) {
    // Nobody is sent their own camera.
    belief_set(&stream->belief, stream->player, &mirror->truths[stream->player].motion,
               (uint32_t)mirror->tick);
    double bytes = FILL * stream->budget.tokens;
    promote_overdue(stream, mirror, bytes);
    belief_scan(&stream->belief, mirror, sight, stream->threshold, candidates);
    // The cut must fall below the promoted, or the threshold would follow it up there.
    size_t promoted = 0, wanted = entries_for(stream, bytes);
    for (size_t i = 0; i < candidates->count; i++)
        promoted += candidates->items[i].priority == PROMOTED_PRIORITY;
    float cut = candidates_keep_best(candidates, wanted > promoted ? wanted : promoted + 1);
    stream->threshold += 0.25f * (cut - stream->threshold);
    if (stream->threshold < 1e-7f) stream->threshold = 0;
}

static void record(Stream *stream, const Mirror *mirror, const StreamScratch *scratch,
                   Nanoseconds now) {
    const Update *update = &scratch->message.update;
    SentMotions *sent = &sent_log_add(&stream->sent_log, mirror->tick, now)->motions;
    array_reserve(sent, update->entry_count);
    for (uint32_t i = 0; i < update->entry_count; i++) {
        uint32_t slot = update->entries[i].slot;
        sent->items[sent->count++] = (SentMotion){slot, scratch->decoded[i]};
        belief_set(&stream->belief, slot, &scratch->decoded[i], (uint32_t)mirror->tick);
        stream->baselines[slot].in_flight++;
        stream->introductions +=
            slot_is_body(slot) & (update->entries[i].kind == ENTRY_INTRODUCTION);
    }
    stream->sent_at = now;
}

/// Sends one update with as many of the candidates as fit, and says how many that was.
static bool send_update(Stream *stream, const Mirror *mirror, const Candidate *candidates,
                        size_t *count, StreamScratch *scratch, Nanoseconds now, Outbox *outbox) {
    Update *update = &scratch->message.update;
    scratch->message.kind = MESSAGE_UPDATE;
    update->sequence = (uint16_t)stream->sent_log.next;
    update->tick = (uint16_t)mirror->tick;
    update->settled_age = (uint32_t)(mirror->tick - stream->sent_log.settled_tick);
    update->entry_count = (uint32_t)(*count < MAX_ENTRIES ? *count : MAX_ENTRIES);
    entries_code(stream, mirror, candidates, update, scratch->decoded);

    double before = stream->budget.tokens;
    if (!message_send(&scratch->message, &stream->budget, stream->peer, outbox)) return false;
    record(stream, mirror, scratch, now);
    *count = update->entry_count;
    if (*count >= 8) {
        float bits = 8 * (float)(before - stream->budget.tokens - HEADER_BYTES) / (float)*count;
        stream->entry_bits += 0.5f * (bits - stream->entry_bits);
    }
    return true;
}

bool stream_is_stalled(const Stream *stream, Nanoseconds now) {
    return now - stream->sent_log.acked_at > STALL_PATIENCE + stream->congestion.round_trip
           || sent_log_room(&stream->sent_log) < (size_t)2 * MAX_UPDATES_PER_SEND;
}

bool stream_send(Stream *stream, const Mirror *mirror, const Sight *sight, bool has_answer,
                 StreamScratch *scratch, Nanoseconds now, Outbox *outbox) {
    settle(stream, mirror, now);
    stream->budget.rate = stream->congestion.share * stream->full_rate;
    bucket_fill(&stream->budget, now);
    if (stream->budget.tokens < stream_least_budget(stream)) return false;

    Candidates *candidates = &scratch->candidates;
    array_clear(candidates);
    array_reserve(candidates, 1);
    if (!stream_is_stalled(stream, now)) choose(stream, mirror, sight, candidates);
    if (candidates->count == 0 && !has_answer && now - stream->sent_at < HEARTBEAT_INTERVAL)
        return false;

    size_t done = 0, updates = 0;
    do {
        size_t count = candidates->count - done;
        if (!send_update(stream, mirror, candidates->items + done, &count, scratch, now, outbox))
            break;
        scratch->message.update.impact_count = 0;
        done += count;
        updates++;
    } while (done < candidates->count && updates < MAX_UPDATES_PER_SEND
             && stream->budget.tokens > 4 * HEADER_BYTES);
    return updates > 0;
}
