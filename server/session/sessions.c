#include "server/session/sessions.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/session/player.h"

typedef struct {
    bool is_connected, is_admin;
    Nanoseconds connected_at;
    Player *player;  // once it has asked to join
} Peer;

struct Sessions {
    SessionsConfig config;
    SessionsStats stats;
    Replication *replication;
    Pose start_view;
    Roster roster;
    Peer peers[MAX_PLAYERS + SPARE_PEERS];
    Player *players[MAX_PLAYERS];

    SessionEvent events[KEPT_EVENTS];  // by number
    uint64_t events_taken, events_added;

    bool has_ticked;
    Nanoseconds ticked_at;
    double tick_seconds;  // the recent mean time from one tick to the next

    Message message;          // scratch, for receiving
    atomic_uint next_player;  // for a sender to take
};

static Player *find_playing(const Sessions *sessions, uint32_t id) {
    Player *player = id < MAX_PLAYERS ? sessions->players[id] : NULL;
    return player && player->is_playing ? player : NULL;
}

Sessions *sessions_create(const Game *game, SessionsConfig config) {
    assert(config.max_players <= MAX_PLAYERS && config.kbit_s >= MIN_BANDWIDTH_KBIT_S);
    Sessions *sessions = memory_allocate(1, sizeof *sessions);
    sessions->config = config;
    sessions->stats.pace = FULL_PACE;
    sessions->tick_seconds = 1.0 / TICKS_PER_SECOND;
    sessions->roster.server_name = name_from(config.name ? config.name : "");
    sessions->config.name = NULL;  // the caller's
    sessions->replication = replication_create(
        game, (ReplicationConfig){config.kbit_s, config.first_counter, MAX_SENDERS});
    sessions->start_view = game->start_view;
    return sessions;
}

void sessions_destroy(Sessions *sessions) {
    if (!sessions) return;
    for (uint32_t peer = 0; peer < COUNT_OF(sessions->peers); peer++)
        sessions_disconnect(sessions, peer);
    replication_destroy(sessions->replication);
    free(sessions);
}

SessionsStats sessions_stats(const Sessions *sessions) {
    return sessions->stats;
}

// ---- For the host ----

void sessions_change_world(Sessions *sessions, const Game *game, Nanoseconds now) {
    replication_change_world(sessions->replication, game, now);
    sessions->start_view = game->start_view;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        if (!sessions->players[id]) continue;
        sessions->players[id]->validator.camera = game->start_view;
        sessions->players[id]->validator.has_camera = false;
    }
}

bool sessions_player(const Sessions *sessions, uint32_t player, PlayerInfo *info) {
    const Player *found = find_playing(sessions, player);
    if (!found) return false;
    *info = (PlayerInfo){.name = sessions->roster.members[player].name,
                         .peer = found->peer,
                         .is_admin = found->is_admin,
                         .joined_at = found->joined_at,
                         .round_trip = replication_link(sessions->replication, player).round_trip,
                         .shots_fired = found->shots_fired,
                         .camera = found->validator.camera};
    memcpy(info->token, found->identity.token, TOKEN_BYTES);
    return true;
}

void sessions_set_scene_name(Sessions *sessions, const char *name) {
    sessions->roster.scene_name = line_from(name);
    sessions->roster.server_revision++;
}

static uint32_t bounded(uint32_t count) {
    return count < MAX_ROUND_COUNT ? count : MAX_ROUND_COUNT;
}

void sessions_set_round(Sessions *sessions, const Round *round) {
    uint64_t ends_at = round->phase_ends_at;
    if (ends_at != 0) ends_at = replication_host_tick(sessions->replication, ends_at);
    sessions->roster.round = (Round){round->mode,
                                     round->phase,
                                     ends_at,
                                     bounded(round->fallen),
                                     bounded(round->goal),
                                     bounded(round->shots),
                                     bounded(round->par),
                                     bounded(round->best)};
}

void sessions_set_score(Sessions *sessions, uint32_t player, uint32_t score) {
    if (find_playing(sessions, player)) sessions->roster.members[player].score = bounded(score);
}

void sessions_set_lab(Sessions *sessions, const LabStatus *status) {
    assert(lab_status_is_valid(status));
    sessions->roster.lab = *status;
}

void sessions_set_lesson(Sessions *sessions, const LessonPart *part) {
    assert(part->number <= part->count && part->count <= MAX_PART_NUMBER);
    if (lesson_part_is_same(&sessions->roster.lesson, part)) return;
    sessions->roster.lesson = *part;
    sessions->roster.lesson_revision++;
}

static SessionEvent *add_event(Sessions *sessions, SessionEventKind kind, uint32_t player) {
    SessionEvent *event = &sessions->events[sessions->events_added++ % KEPT_EVENTS];
    if (sessions->events_added - sessions->events_taken > KEPT_EVENTS) sessions->events_taken++;
    *event = (SessionEvent){.kind = kind, .player = player};
    sessions_player(sessions, player, &event->info);
    return event;
}

bool sessions_take_event(Sessions *sessions, SessionEvent *event) {
    if (sessions->events_taken == sessions->events_added) return false;
    *event = sessions->events[sessions->events_taken++ % KEPT_EVENTS];
    return true;
}

void sessions_say(Sessions *sessions, const char *text) {
    roster_add_line(&sessions->roster, EVERYONE, (Note){NOTE_NOTICE, .line = line_from(text)});
}

void sessions_tell(Sessions *sessions, uint32_t player, const char *text) {
    if (find_playing(sessions, player))
        roster_add_line(&sessions->roster, player, (Note){NOTE_NOTICE, .line = line_from(text)});
}

// ---- Coming and going ----

static void forget_peer(Sessions *sessions, uint32_t peer, DisconnectReason reason) {
    assert(peer < COUNT_OF(sessions->peers));
    Player *player = sessions->peers[peer].player;
    sessions->peers[peer] = (Peer){0};
    if (!player) return;
    uint32_t id = player->id;
    if (player->is_playing) {
        add_event(sessions, SESSION_LEFT, id)->disconnect_reason = reason;
        roster_remove(&sessions->roster, id);
        sessions->stats.players--;
    }
    sessions->players[id] = NULL;
    replication_remove_client(sessions->replication, id);
    free(player);
}

void sessions_connect(Sessions *sessions, uint32_t peer, Nanoseconds now) {
    sessions_disconnect(sessions, peer);
    sessions->peers[peer] = (Peer){.is_connected = true, .connected_at = now};
}

void sessions_disconnect(Sessions *sessions, uint32_t peer) {
    forget_peer(sessions, peer, DISCONNECT_LEFT);
}

void sessions_grant_admin(Sessions *sessions, uint32_t peer) {
    assert(peer < COUNT_OF(sessions->peers) && !sessions->peers[peer].player);
    sessions->peers[peer].is_admin = true;
}

static void dismiss_peer(Sessions *sessions, uint32_t peer, DisconnectReason reason,
                         Outbox *outbox) {
    forget_peer(sessions, peer, reason);
    outbox_add(outbox, peer)->disconnect_reason = reason;
}

void sessions_dismiss(Sessions *sessions, uint32_t player, DisconnectReason reason,
                      Outbox *outbox) {
    const Player *found = find_playing(sessions, player);
    if (found) dismiss_peer(sessions, found->peer, reason, outbox);
}

/// Returns NULL when the server is full.
static Player *add_player(Sessions *sessions, uint32_t peer, const Identity *identity,
                          Nanoseconds now, Outbox *outbox) {
    const SessionsConfig *config = &sessions->config;
    for (uint32_t id = 0; id < config->max_players; id++)
        if (sessions->players[id]
            && identity_has_same_token(&sessions->players[id]->identity, identity))
            dismiss_peer(sessions, sessions->players[id]->peer, DISCONNECT_REPLACED, outbox);

    uint32_t id = 0;
    while (id < config->max_players && sessions->players[id]) id++;
    if (id == config->max_players) return NULL;
    replication_add_client(sessions->replication, id, peer, now);
    Player *player = player_create(sessions->start_view, config->first_counter, now);
    player->id = id;
    player->peer = peer;
    player->identity = *identity;
    player->is_admin = sessions->peers[peer].is_admin;
    return sessions->players[id] = player;
}

static void receive_join(Sessions *sessions, uint32_t number, Identity identity, Nanoseconds now,
                         Outbox *outbox) {
    Peer *peer = &sessions->peers[number];
    if (!peer->player) peer->player = add_player(sessions, number, &identity, now, outbox);
    if (!peer->player)
        dismiss_peer(sessions, number, DISCONNECT_SERVER_FULL, outbox);
    else if (!peer->player->is_playing)
        replication_welcome(sessions->replication, peer->player->id, now, outbox);
}

// ---- Input ----

static void receive_input(Sessions *sessions, Player *player, const ClientInput *input,
                          Nanoseconds now) {
    if (!player_receive_input(player, sessions->replication, input, now) || player->is_playing)
        return;
    uint32_t id = player->id;
    player->is_playing = true;
    sessions->stats.players++;
    sessions->stats.players_joined++;
    roster_enter(&sessions->roster, id, &player->identity.name, player->is_admin);
    player->roster_cursor = roster_cursor_start(&sessions->roster, id);
    add_event(sessions, SESSION_JOINED, id);
}

static void receive_line(Sessions *sessions, const Player *player, const Line *line) {
    uint32_t id = player->id;
    if (line->text[0] != '/') {
        Name name = sessions->roster.members[id].name;
        roster_add_line(&sessions->roster, EVERYONE,
                        (Note){NOTE_CHAT, id, .name = name, .line = *line});
        add_event(sessions, SESSION_CHAT, id)->line = *line;
    } else if (player->is_admin) {
        add_event(sessions, SESSION_COMMAND, id)->line = line_from(line->text + 1);
    } else {
        sessions_tell(sessions, id, "only admins may give commands; join with the admin password");
    }
}

/// So that many players' requests cannot push out the other events.
static bool has_room_for_requests(const Sessions *sessions) {
    return sessions->events_added - sessions->events_taken < KEPT_EVENTS / 4;
}

static void receive_notes(Sessions *sessions, Player *player, const Notes *notes, Nanoseconds now) {
    uint32_t id = player->id;
    notes_receive(&player->notes, notes);
    for (const Note *note;
         (note = player_take_note(player, notes, has_room_for_requests(sessions), now));) {
        if (note->kind == NOTE_SAY && note->line.text[0]) {
            receive_line(sessions, player, &note->line);
        } else if (note->kind == NOTE_RENAME) {
            Line old = line_from(sessions->roster.members[id].name.text);
            roster_enter(&sessions->roster, id, &note->name, player->is_admin);
            add_event(sessions, SESSION_RENAMED, id)->line = old;
        } else if (note->kind == NOTE_REQUEST) {
            SessionEvent *event = add_event(sessions, SESSION_LAB, id);
            event->request = note->request;
            event->entity = replication_entity_in(sessions->replication, note->request.slot);
        }
    }
}

void sessions_receive(Sessions *sessions, uint32_t peer, const uint8_t *bytes, size_t size,
                      Nanoseconds now, Outbox *outbox) {
    assert(peer < COUNT_OF(sessions->peers));
    Message *message = &sessions->message;
    Player *player = sessions->peers[peer].player;
    if (!sessions->peers[peer].is_connected || !message_read(message, bytes, size)) return;
    if (message->kind == MESSAGE_JOIN)
        receive_join(sessions, peer, message->join, now, outbox);
    else if (message->kind == MESSAGE_INPUT && player)
        receive_input(sessions, player, &message->input, now);
    else if (message->kind == MESSAGE_NOTES && player && player->is_playing)
        receive_notes(sessions, player, &message->notes, now);
}

void sessions_take_commands(Sessions *sessions, const Game *game, GameCommands *commands) {
    const Roster *roster = &sessions->roster;
    bool may_fire = roster->round.phase == PHASE_PLAYING && !roster->lab.is_recording;
    size_t room = may_fire ? game->entities.player_shot_room : 0;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        Player *player = sessions->players[id];
        Firing firing = {.owner = id};
        if (!player || !validator_take_firing(&player->validator, room > 0, &firing)) continue;
        array_push(commands, (GameCommand){.kind = GAME_COMMAND_FIRE, .fire = firing});
        sessions->stats.shots_fired++;
        player->shots_fired++;
        room--;
    }
}

// ---- Sending ----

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
            dismiss_peer(sessions, number, DISCONNECT_SILENCE, outbox);
    }
}

void sessions_begin_replication(Sessions *sessions, const TickResult *tick_result, Nanoseconds now,
                                Outbox *outbox) {
    measure_pace(sessions, now);
    dismiss_the_silent(sessions, now, outbox);
    replication_update(sessions->replication, tick_result);
    atomic_store(&sessions->next_player, 0);
}

void sessions_build_updates(Sessions *sessions, uint32_t sender, Outbox *outbox) {
    assert(sender < MAX_SENDERS);
    for (uint32_t id;
         (id = atomic_fetch_add(&sessions->next_player, 1)) < sessions->config.max_players;) {
        Player *player = find_playing(sessions, id);
        if (player)
            player_send(player, sessions->replication, &sessions->roster, sessions->stats.pace,
                        sender, sessions->ticked_at, outbox);
    }
}
