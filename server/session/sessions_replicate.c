// The calls of sessions.h that show a tick, and send it.
#include <assert.h>

#include "common/base/memory.h"
#include "server/replication/tenants.h"
#include "server/session/sessions_state.h"

static void measure_pace(Sessions *sessions, Nanoseconds now) {
    if (sessions->has_ticked) {
        // One long pause says little about the ticks to come.
        double seconds =
            fmin(time_to_seconds(now - sessions->ticked_at), 3 * sessions->tick_seconds);
        sessions->tick_seconds += (seconds - sessions->tick_seconds) / 30;
        sessions->tick_seconds = fmax(sessions->tick_seconds, 0.9 / TICKS_PER_SECOND);
    }
    sessions->has_ticked = true;
    sessions->ticked_at = now;
    double pace = FULL_PACE / (TICKS_PER_SECOND * sessions->tick_seconds);
    sessions->stats.pace = pace > 96 ? FULL_PACE : (uint32_t)fmax(pace + 0.5, 1);
}

static void dismiss_the_silent(Sessions *sessions, Nanoseconds now, Outbox *outbox) {
    for (uint32_t number = 0; number < COUNT_OF(sessions->peers); number++) {
        const Peer *peer = &sessions->peers[number];
        bool is_playing = peer->player && peer->player->is_playing;
        int patience = is_playing ? SILENCE_TIMEOUT_SECONDS : 2 * CONNECT_TIMEOUT_SECONDS;
        Nanoseconds heard_at = is_playing ? peer->player->heard_at : peer->connected_at;
        if (peer->is_connected && now - heard_at >= patience * SECOND)
            sessions_dismiss_peer(sessions, number, DISCONNECT_SILENCE, outbox);
    }
}

static void mirror_players(Sessions *sessions) {
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        const Player *player = sessions->players[id];
        if (player && player->controls.has_camera)
            mirror_follow_player(&sessions->mirror, id, player->controls.camera);
        else
            mirror_remove_player(&sessions->mirror, id);
    }
}

static uint32_t slot_of(const void *mirror, EntityId id) {
    return tenants_slot_of(mirror, id);
}

static bool entity_in(const void *mirror, uint32_t slot, EntityId *id) {
    return tenants_entity_in(mirror, slot, id);
}

static void take_readings(Sessions *sessions, const TickResult *tick_result) {
    Interest interests[MAX_PLAYERS];
    size_t count = 0;
    for (uint32_t id = 0; id < sessions->config.max_players; id++) {
        const Player *player = sessions->players[id];
        if (player && !interest_is_empty(player->interest)) interests[count++] = player->interest;
    }
    instruments_update(sessions->instruments, tick_result, count > 0 ? interests : NULL, count,
                       (SlotMap){&sessions->mirror, slot_of, entity_in});
}

void sessions_show(Sessions *sessions, const TickResult *tick_result, Nanoseconds now,
                   Outbox *outbox) {
    measure_pace(sessions, now);
    dismiss_the_silent(sessions, now, outbox);
    mirror_begin_tick(&sessions->mirror, tick_result);
    impacts_gather(&sessions->impacts, tick_result, &sessions->mirror);
    mirror_update(&sessions->mirror, tick_result);
    mirror_players(sessions);
    take_readings(sessions, tick_result);
    atomic_store(&sessions->next_player, 0);
}

void sessions_send(Sessions *sessions, uint32_t sender, Outbox *outbox) {
    assert(sender < MAX_SENDERS);
    SendContext context = send_context_at(sessions, sessions->ticked_at);
    for (uint32_t id;
         (id = atomic_fetch_add(&sessions->next_player, 1)) < sessions->config.max_players;) {
        Player *player = find_playing(sessions, id);
        if (!player) continue;
        stream_forget_vacated(&player->stream, &sessions->mirror);
        // Players take turns, so that every tick has about the same work.
        if ((sessions->mirror.tick + id) % SEND_INTERVAL_TICKS == 0)
            player_send(player, &context, &sessions->scratch[sender], outbox);
    }
}
