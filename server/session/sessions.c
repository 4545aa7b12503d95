#include "server/session/sessions.h"

#include <assert.h>
#include <stdatomic.h>

#include "common/base/memory.h"
#include "server/session/controls.h"
#include "server/session/stream.h"

#define TICK_SECONDS (1.0 / TICKS_PER_SECOND)

typedef struct {
    Stream stream;
    Controls controls;
    Lens lens;
    bool is_playing;  // has shown, by an input, that it was welcomed
    int64_t newest_input;
    bool awaits_verdict;
} Player;

typedef struct {
    bool is_connected;
    Nanoseconds heard_at;  // or when it connected, until it plays
    Player *player;        // once it has said hello
} Peer;

struct Sessions {
    SessionsConfig config;
    SessionsStats stats;
    Mirror mirror;
    Peer peers[MAX_PLAYERS + SPARE_PEERS];
    Player *players[MAX_PLAYERS];

    bool has_ticked;
    Nanoseconds ticked_at;
    double tick_seconds;  // the recent mean time from one tick to the next

    Message message;          // scratch, for receiving and for welcomes
    atomic_uint next_player;  // for a sender to take
    StreamScratch scratch[MAX_SENDERS];
};

Sessions *sessions_create(const Game *game, SessionsConfig config) {
    assert(config.max_players <= MAX_PLAYERS && config.kbit_s >= MIN_BANDWIDTH_KBIT_S);
    Sessions *sessions = memory_allocate(1, sizeof *sessions);
    sessions->config = config;
    sessions->stats.pace = FULL_PACE;
    sessions->tick_seconds = TICK_SECONDS;
    mirror_create(&sessions->mirror, game);
    return sessions;
}

void sessions_destroy(Sessions *sessions) {
    if (!sessions) return;
    for (uint32_t peer = 0; peer < COUNT_OF(sessions->peers); peer++)
        sessions_disconnect(sessions, peer);
    mirror_destroy(&sessions->mirror);
    for (size_t i = 0; i < MAX_SENDERS; i++) array_free(&sessions->scratch[i].candidates);
    free(sessions);
}

SessionsStats sessions_stats(const Sessions *sessions) {
    return sessions->stats;
}

// ---- Coming and going ----

void sessions_connect(Sessions *sessions, uint32_t peer, Nanoseconds now) {
    sessions_disconnect(sessions, peer);
    sessions->peers[peer] = (Peer){.is_connected = true, .heard_at = now};
}

void sessions_disconnect(Sessions *sessions, uint32_t peer) {
    assert(peer < COUNT_OF(sessions->peers));
    Player *player = sessions->peers[peer].player;
    sessions->peers[peer] = (Peer){0};
    if (!player) return;
    sessions->players[player->stream.player] = NULL;
    sessions->stats.players -= player->is_playing;
    stream_destroy(&player->stream);
    free(player);
}

static void dismiss(Sessions *sessions, uint32_t peer, Farewell farewell, Outbox *outbox) {
    sessions_disconnect(sessions, peer);
    outbox_add(outbox, peer)->farewell = farewell;
}

/// Returns NULL when the server is full.
static Player *add_player(Sessions *sessions, uint32_t peer, Nanoseconds now) {
    const SessionsConfig *config = &sessions->config;
    uint32_t id = 0;
    while (id < config->max_players && sessions->players[id]) id++;
    if (id == config->max_players) return NULL;

    Player *player = sessions->players[id] = memory_allocate(1, sizeof *player);
    stream_create(&player->stream, (StreamConfig){peer, id, config->kbit_s, config->first_counter},
                  &sessions->mirror, now);
    player->controls =
        controls_start(sessions->mirror.world.start_view, config->first_counter, now);
    player->newest_input = config->first_counter - 1;
    return player;
}

static void receive_hello(Sessions *sessions, uint32_t number, Hello hello, Nanoseconds now,
                          Outbox *outbox) {
    Peer *peer = &sessions->peers[number];
    if (peer->player && peer->player->is_playing) return;
    if (hello.version != PROTOCOL_VERSION) {
        bool is_older = hello.version < PROTOCOL_VERSION;
        dismiss(sessions, number, is_older ? FAREWELL_CLIENT_TOO_OLD : FAREWELL_SERVER_TOO_OLD,
                outbox);
        return;
    }
    if (!peer->player) peer->player = add_player(sessions, number, now);
    if (!peer->player) {
        dismiss(sessions, number, FAREWELL_SERVER_FULL, outbox);
        return;
    }
    Stream *stream = &peer->player->stream;
    Message *message = &sessions->message;
    message->kind = MESSAGE_WELCOME;
    message->welcome = (Welcome){stream->player, sessions->config.first_counter,
                                 sessions->mirror.tick, sessions->mirror.world};
    bucket_fill(&stream->budget, now);
    message_send(message, &stream->budget, number, outbox);
}

// ---- Input ----

static void receive_input(Sessions *sessions, Peer *peer, const Input *input, Nanoseconds now) {
    Player *player = peer->player;
    int64_t sequence = counter_expand(input->sequence, player->newest_input);
    if (sequence <= player->newest_input) return;
    if (!player->is_playing) {
        player->is_playing = true;
        sessions->stats.players++;
        sessions->stats.players_joined++;
    }
    peer->heard_at = now;
    player->newest_input = sequence;
    player->lens = input->lens;
    player->awaits_verdict = input->fire_count > 0;
    stream_acknowledge(&player->stream, input, now);
    controls_receive(&player->controls, input, now);
}

void sessions_receive(Sessions *sessions, uint32_t peer, const uint8_t *bytes, size_t size,
                      Nanoseconds now, Outbox *outbox) {
    assert(peer < COUNT_OF(sessions->peers));
    Message *message = &sessions->message;
    if (!sessions->peers[peer].is_connected || !message_read(message, bytes, size)) return;
    if (message->kind == MESSAGE_HELLO)
        receive_hello(sessions, peer, message->hello, now, outbox);
    else if (message->kind == MESSAGE_INPUT && sessions->peers[peer].player)
        receive_input(sessions, &sessions->peers[peer], &message->input, now);
}

void sessions_take_commands(Sessions *sessions, const Game *game, GameCommands *commands) {
    size_t room = game->player_shot_room;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        Player *player = sessions->players[id];
        Firing firing = {.owner = id};
        if (!player || !controls_take_firing(&player->controls, room > 0, &firing)) continue;
        array_push(commands, (GameCommand){.kind = GAME_COMMAND_FIRE, .fire = firing});
        sessions->stats.shots_fired++;
        room--;
    }
}

// ---- Replication ----

static void measure_pace(Sessions *sessions, Nanoseconds now) {
    if (sessions->has_ticked) {
        // One long pause says little about the ticks to come.
        double seconds =
            fmin(time_to_seconds(now - sessions->ticked_at), 3 * sessions->tick_seconds);
        sessions->tick_seconds += (seconds - sessions->tick_seconds) / 30;
        sessions->tick_seconds = fmax(sessions->tick_seconds, 0.9 * TICK_SECONDS);
    }
    sessions->has_ticked = true;
    sessions->ticked_at = now;
    double pace = FULL_PACE * TICK_SECONDS / sessions->tick_seconds;
    sessions->stats.pace = pace > 96 ? FULL_PACE : (uint32_t)fmax(pace + 0.5, 1);
}

static void dismiss_the_silent(Sessions *sessions, Nanoseconds now, Outbox *outbox) {
    for (uint32_t number = 0; number < COUNT_OF(sessions->peers); number++) {
        const Peer *peer = &sessions->peers[number];
        bool is_playing = peer->player && peer->player->is_playing;
        int patience = is_playing ? SILENCE_TIMEOUT_SECONDS : 2 * CONNECT_TIMEOUT_SECONDS;
        if (peer->is_connected && now - peer->heard_at >= patience * SECOND)
            dismiss(sessions, number, FAREWELL_SILENCE, outbox);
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

static void send_updates(const Sessions *sessions, Player *player, StreamScratch *scratch,
                         Outbox *outbox) {
    Nanoseconds now = sessions->ticked_at;
    Update *update = &scratch->message.update;
    update->pace = sessions->stats.pace;
    update->newest_input = (uint16_t)player->newest_input;
    update->held_ms = held_ms(now - sessions->peers[player->stream.peer].heard_at);
    update->next_fire = (uint16_t)player->controls.next_verdict;
    update->verdicts = player->controls.verdicts;
    if (stream_send(&player->stream, &sessions->mirror,
                    &(Sight){player->controls.camera, player->lens}, player->awaits_verdict,
                    scratch, now, outbox))
        player->awaits_verdict = false;
}

void sessions_observe(Sessions *sessions, Game *game, Nanoseconds now, Outbox *outbox) {
    measure_pace(sessions, now);
    dismiss_the_silent(sessions, now, outbox);
    mirror_update(&sessions->mirror, game);
    mirror_players(sessions);
    atomic_store(&sessions->next_player, 0);
}

void sessions_send(Sessions *sessions, uint32_t sender, Outbox *outbox) {
    assert(sender < MAX_SENDERS);
    for (uint32_t id;
         (id = atomic_fetch_add(&sessions->next_player, 1)) < sessions->config.max_players;) {
        Player *player = sessions->players[id];
        if (!player || !player->is_playing) continue;
        stream_forget_vacated(&player->stream, &sessions->mirror);
        // Players take turns, so that every tick has about the same work.
        if ((sessions->mirror.tick + id) % SEND_INTERVAL_TICKS == 0)
            send_updates(sessions, player, &sessions->scratch[sender], outbox);
    }
}
