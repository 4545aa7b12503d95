#include "server/session/sessions.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/replication/tenants.h"
#include "server/session/sessions_state.h"

Sessions *sessions_create(const Game *game, SessionsConfig config) {
    assert(config.max_players <= MAX_PLAYERS && config.kbit_s >= MIN_BANDWIDTH_KBIT_S);
    Sessions *sessions = memory_allocate(1, sizeof *sessions);
    sessions->config = config;
    sessions->stats.pace = FULL_PACE;
    sessions->tick_seconds = 1.0 / TICKS_PER_SECOND;
    sessions->roster.server_name = name_from(config.name ? config.name : "");
    sessions->config.name = NULL;  // the caller's
    mirror_create(&sessions->mirror, game);
    sessions->instruments = instruments_create();
    return sessions;
}

void sessions_destroy(Sessions *sessions) {
    if (!sessions) return;
    for (uint32_t peer = 0; peer < COUNT_OF(sessions->peers); peer++)
        sessions_disconnect(sessions, peer);
    mirror_destroy(&sessions->mirror);
    instruments_destroy(sessions->instruments);
    for (size_t i = 0; i < MAX_SENDERS; i++) array_free(&sessions->scratch[i].candidates);
    free(sessions);
}

SessionsStats sessions_stats(const Sessions *sessions) {
    return sessions->stats;
}

// ---- For the host ----

void sessions_change_world(Sessions *sessions, const Game *game, Nanoseconds now) {
    mirror_destroy(&sessions->mirror);
    mirror_create(&sessions->mirror, game);
    sessions->impacts = (Impacts){0};
    instruments_destroy(sessions->instruments);
    sessions->instruments = instruments_create();
    sessions->world_number++;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++)
        if (sessions->players[id])
            player_change_world(sessions->players[id], &sessions->mirror, now);
}

bool sessions_player(const Sessions *sessions, uint32_t player, PlayerInfo *info) {
    const Player *found = find_playing(sessions, player);
    if (!found) return false;
    *info = (PlayerInfo){.name = sessions->roster.members[player].name,
                         .peer = found->stream.peer,
                         .is_admin = found->is_admin,
                         .joined_at = found->joined_at,
                         .round_trip = found->stream.congestion.round_trip,
                         .shots_fired = found->shots_fired,
                         .camera = found->controls.camera};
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
    if (ends_at != 0) ends_at += sessions->mirror.tick - sessions->mirror.game_tick;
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
    roster_set_lesson(&sessions->roster, part);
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
    Line line = line_from(text);
    roster_add_notice(&sessions->roster, EVERYONE, &line);
}

void sessions_tell(Sessions *sessions, uint32_t player, const char *text) {
    Line line = line_from(text);
    if (find_playing(sessions, player)) roster_add_notice(&sessions->roster, player, &line);
}

// ---- Coming and going ----

static void forget_peer(Sessions *sessions, uint32_t peer, DisconnectReason disconnect_reason) {
    assert(peer < COUNT_OF(sessions->peers));
    Player *player = sessions->peers[peer].player;
    sessions->peers[peer] = (Peer){0};
    if (!player) return;
    uint32_t id = player->stream.player;
    if (player->is_playing) {
        add_event(sessions, SESSION_LEFT, id)->disconnect_reason = disconnect_reason;
        roster_remove(&sessions->roster, id);
        sessions->stats.players--;
    }
    sessions->players[id] = NULL;
    player_destroy(player);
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

void sessions_dismiss_peer(Sessions *sessions, uint32_t peer, DisconnectReason disconnect_reason,
                           Outbox *outbox) {
    forget_peer(sessions, peer, disconnect_reason);
    outbox_add(outbox, peer)->disconnect_reason = disconnect_reason;
}

void sessions_dismiss(Sessions *sessions, uint32_t player, DisconnectReason disconnect_reason,
                      Outbox *outbox) {
    const Player *found = find_playing(sessions, player);
    if (found) sessions_dismiss_peer(sessions, found->stream.peer, disconnect_reason, outbox);
}

/// Returns NULL when the server is full.
static Player *add_player(Sessions *sessions, uint32_t peer, const Identity *identity,
                          Nanoseconds now, Outbox *outbox) {
    const SessionsConfig *config = &sessions->config;
    for (uint32_t id = 0; id < config->max_players; id++)
        if (sessions->players[id]
            && identity_has_same_token(&sessions->players[id]->identity, identity))
            sessions_dismiss_peer(sessions, sessions->players[id]->stream.peer, DISCONNECT_REPLACED,
                                  outbox);

    uint32_t id = 0;
    while (id < config->max_players && sessions->players[id]) id++;
    if (id == config->max_players) return NULL;
    StreamConfig stream = {peer, id, config->kbit_s, config->first_counter};
    Player *player = player_create(stream, identity, &sessions->mirror, now);
    player->is_admin = sessions->peers[peer].is_admin;
    return sessions->players[id] = player;
}

static void receive_join(Sessions *sessions, uint32_t number, Identity identity, Nanoseconds now,
                         Outbox *outbox) {
    Peer *peer = &sessions->peers[number];
    if (!peer->player) peer->player = add_player(sessions, number, &identity, now, outbox);
    if (!peer->player) {
        sessions_dismiss_peer(sessions, number, DISCONNECT_SERVER_FULL, outbox);
    } else if (!peer->player->is_playing) {
        SendContext context = send_context_at(sessions, now);
        player_welcome(peer->player, &context, &sessions->message, outbox);
    }
}

// ---- Input ----

static void receive_input(Sessions *sessions, Player *player, const Input *input, Nanoseconds now) {
    if (!player_receive_input(player, input, sessions->world_number, now) || player->is_playing)
        return;
    uint32_t id = player->stream.player;
    player->is_playing = true;
    sessions->stats.players++;
    sessions->stats.players_joined++;
    roster_enter(&sessions->roster, id, &player->identity.name, player->is_admin);
    player->roster_cursor = roster_cursor_start(&sessions->roster, id);
    add_event(sessions, SESSION_JOINED, id);
}

static void receive_line(Sessions *sessions, const Player *player, const Line *line) {
    uint32_t id = player->stream.player;
    if (line->text[0] != '/') {
        roster_add_chat(&sessions->roster, id, line);
        add_event(sessions, SESSION_CHAT, id)->line = *line;
    } else if (player->is_admin) {
        add_event(sessions, SESSION_COMMAND, id)->line = line_from(line->text + 1);
    } else {
        sessions_tell(sessions, id, "only admins may give commands; join with the admin password");
    }
}

/// Lest a crowd's requests push out the other events.
static bool has_room_for_requests(const Sessions *sessions) {
    return sessions->events_added - sessions->events_taken < KEPT_EVENTS / 4;
}

static void receive_request(Sessions *sessions, uint32_t player, const LabRequest *request) {
    SessionEvent *event = add_event(sessions, SESSION_LAB, player);
    event->request = *request;
    if (!tenants_entity_in(&sessions->mirror, request->slot, &event->entity))
        event->entity = NO_ENTITY;
}

static void receive_notes(Sessions *sessions, Player *player, const Notes *notes, Nanoseconds now) {
    uint32_t id = player->stream.player;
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
            receive_request(sessions, id, &note->request);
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
        if (!player || !controls_take_firing(&player->controls, room > 0, &firing)) continue;
        array_push(commands, (GameCommand){.kind = GAME_COMMAND_FIRE, .fire = firing});
        sessions->stats.shots_fired++;
        player->shots_fired++;
        room--;
    }
}
