// The server's side of every connection, free of I/O: the caller passes in the time and the bytes
// that arrive, and sends what is put in the outbox. Each tick:
//
//     sessions_connect, sessions_receive and sessions_disconnect, for whatever happened
//     sessions_take_commands(sessions, game, &commands);
//     tick_result = timeline_advance(timeline, audience, &commands).result;
//     sessions_begin_replication(sessions, &tick_result, now, &outbox);
//     sessions_build_updates(sessions, 0, &outbox);
#pragma once

#include "common/protocol/outbox.h"
#include "common/protocol/round.h"
#include "common/protocol/time.h"
#include "common/protocol/words.h"
#include "server/game/tick_result.h"

/// The transport should accept this many more connections than players, so that the one too many
/// can be told so.
enum { SPARE_PEERS = 32 };

enum { MAX_SENDERS = 4 };

typedef struct {
    uint32_t max_players;    // from 1 to MAX_PLAYERS
    uint32_t kbit_s;         // to each, from MIN_BANDWIDTH_KBIT_S to MAX_BANDWIDTH_KBIT_S
    uint16_t first_counter;  // where each connection's sequence numbers start
    const char *name;        // shown to the players; may be NULL
} SessionsConfig;

typedef struct {
    uint32_t players;
    uint64_t players_joined, shots_fired;
    uint32_t pace;  // percent of the full tick rate lately achieved, as the clients are told
} SessionsStats;

typedef struct {
    Name name;
    uint8_t token[TOKEN_BYTES];  // secret; the same for a player who comes back, or all zeroes
    uint32_t peer;
    bool is_admin;
    Nanoseconds joined_at, round_trip;
    uint64_t shots_fired;
    Pose camera;  // as checked; the start view until the player has sent one
} PlayerInfo;

typedef enum {
    SESSION_JOINED,
    SESSION_LEFT,     // `disconnect_reason` is DISCONNECT_LEFT unless the sessions know better
    SESSION_RENAMED,  // `line` is the old name
    SESSION_CHAT,     // `line` has gone to everyone
    SESSION_COMMAND,  // from an admin: `line` is what followed the slash
    SESSION_LAB,  // `request`, whose values are in range, but whose rights are yet to be checked
} SessionEventKind;

typedef struct {
    SessionEventKind kind;
    uint32_t player;  // an id, which is free or another's once the player has left
    PlayerInfo info;  // as it was then
    DisconnectReason disconnect_reason;
    Line line;
    LabRequest request;
    EntityId entity;  // what was alive in the request's slot at the last tick, or NO_ENTITY
} SessionEvent;

/// Events that are not taken are kept up to this many, and then the oldest go.
enum { KEPT_EVENTS = 1024 };

typedef struct Sessions Sessions;

/// The game has at most MAX_BODIES bodies. The caller owns the sessions.
Sessions *sessions_create(const Game *game, SessionsConfig config);

/// Accepts NULL.
void sessions_destroy(Sessions *sessions);

/// `peer` is below `max_players` + SPARE_PEERS, here and in the next two.
void sessions_connect(Sessions *sessions, uint32_t peer, Nanoseconds now);
void sessions_disconnect(Sessions *sessions, uint32_t peer);

/// Call it after sessions_connect, for a peer that has proved to be one.
void sessions_grant_admin(Sessions *sessions, uint32_t peer);

/// Takes one message. A malformed one is ignored.
void sessions_receive(Sessions *sessions, uint32_t peer, const uint8_t *bytes, size_t size,
                      Nanoseconds now, Outbox *outbox);

/// Adds the players' checked commands for this tick.
void sessions_take_commands(Sessions *sessions, const Game *game, GameCommands *commands);

/// Call it once for every tick of the host's clock. It also dismisses those who have fallen silent.
/// The game must stay as it is until sessions_build_updates has returned.
void sessions_begin_replication(Sessions *sessions, const TickResult *tick_result, Nanoseconds now,
                                Outbox *outbox);

/// Makes the updates of that tick, until none is left to make. Several threads may call
/// this at once to share the work, each with its own `sender`, below MAX_SENDERS, and outbox.
void sessions_build_updates(Sessions *sessions, uint32_t sender, Outbox *outbox);

SessionsStats sessions_stats(const Sessions *sessions);

// ---- For the host ----

/// Call it when the game has been replaced, between ticks. The players stay, and are sent the new
/// world, which has at most MAX_BODIES bodies.
void sessions_change_world(Sessions *sessions, const Game *game, Nanoseconds now);

/// What the players are told that the scene is called.
void sessions_set_scene_name(Sessions *sessions, const char *name);

/// These may be called on every tick: clients hear of a new phase at once, and of counts a few
/// times a second. Shots are refused outside PHASE_PLAYING. A place's score is 0 once it is left.
void sessions_set_round(Sessions *sessions, const Round *round);
void sessions_set_score(Sessions *sessions, uint32_t player, uint32_t score);

/// These too may be called on every tick, with values within the bounds of lab.h. Shots are refused
/// while the status says that a recording is shown.
void sessions_set_lab(Sessions *sessions, const LabStatus *status);
void sessions_set_lesson(Sessions *sessions, const LessonPart *part);

/// Gives the oldest event, or returns false. Carry a command out before the next tick's input.
bool sessions_take_event(Sessions *sessions, SessionEvent *event);

/// Returns false when nobody plays under that id. Any number may be asked for.
bool sessions_player(const Sessions *sessions, uint32_t player, PlayerInfo *info);

/// These two do nothing when nobody plays under that id.
void sessions_dismiss(Sessions *sessions, uint32_t player, DisconnectReason reason, Outbox *outbox);
void sessions_tell(Sessions *sessions, uint32_t player, const char *text);

/// One line from the server to everyone. Like a told one, it is cleaned and cut by line_from.
void sessions_say(Sessions *sessions, const char *text);
