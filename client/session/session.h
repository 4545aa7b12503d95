// A player's side of a game, free of I/O: the caller passes in the time and the bytes that arrive,
// and sends what is put in the outbox. Times come from any clock that never runs backwards.
#pragma once

#include "client/session/link_history.h"
#include "client/session/readings.h"
#include "client/session/roster.h"
#include "client/session/view.h"
#include "common/protocol/impact.h"
#include "common/protocol/lab.h"
#include "common/protocol/limits.h"
#include "common/protocol/outbox.h"
#include "common/protocol/time.h"

typedef struct ClientSession ClientSession;

typedef enum {
    CLIENT_JOINING,
    CLIENT_PLAYING,  // bodies may still be arriving
    CLIENT_ENDED,    // for good: client_session_ending says why
} ClientState;

typedef struct {
    uint64_t shots_sent, shots_accepted, shots_refused;
    const char *last_refusal;  // why the server last refused a shot, worded as an ending; or NULL
    float round_trip;          // s
    float view_delay;          // s by which the view trails the newest updates
    float loss;                // the fraction of the server's recent updates that never came
    float server_pace;         // the fraction of its tick rate that the server achieves
    float silence;  // s since the server was last heard, as of the last update of the session
} ClientStats;

/// Begins to join. `identity` may be NULL, for no name and no token. The caller owns the session.
ClientSession *client_session_create(const Identity *identity, Nanoseconds now);

/// Accepts NULL.
void client_session_destroy(ClientSession *session);

// ---- For the transport ----

/// Takes one message from the server. A malformed one is ignored.
void client_session_receive(ClientSession *session, const uint8_t *bytes, size_t size,
                            Nanoseconds now);

/// The transport has lost the server, which gave `reason`: a DisconnectReason, or 0 for none.
void client_session_disconnected(ClientSession *session, uint32_t reason);

/// Steers the clock, notices silence, and adds any message that is due to `outbox`.
/// Call it at least 30 times a second, and after firing.
void client_session_update(ClientSession *session, Nanoseconds now, Outbox *outbox);

// ---- For the player ----

ClientState client_session_state(const ClientSession *session);

/// Why the session ended, such as "the server is full; try again later": a static string, in lower
/// case and without a full stop, to follow an address and a colon. NULL until then.
const char *client_session_ending(const ClientSession *session);

/// The DisconnectReason with which it ended: DISCONNECT_NONE until then, and for a server that fell
/// silent.
uint32_t client_session_disconnect_reason(const ClientSession *session);

/// NULL until the server has let the player in. The camera should then move to `start_view`.
const WorldInfo *client_session_world(const ClientSession *session);

/// 0 until the player is let in, and then one more for each world that they are sent. In a new one
/// the view starts empty and at another tick, and the camera should move to its `start_view`.
uint32_t client_session_world_number(const ClientSession *session);

/// The player's own id, once they are let in.
uint32_t client_session_player(const ClientSession *session);

/// Keep the camera within CAMERA_RANGE and, after the first call, CAMERA_MAX_SPEED: the server
/// refuses shots from anywhere else. A pose that is not finite is ignored, as is any while joining.
void client_session_set_camera(ClientSession *session, Pose camera);

/// The picture's height in radians, and its width over its height: the server favours what is in
/// it. Until this is called, they are 60 degrees and 16 by 9.
void client_session_set_lens(ClientSession *session, float field_of_view, float aspect);

/// Fires from the camera. While time runs normally, the shot is in the very next view. Returns
/// false, and does nothing, while the last shot's cooldown runs, between rounds, while a recording
/// is shown, or while the session is not playing.
bool client_session_fire(ClientSession *session, ShotType type, Nanoseconds now);

/// Seconds until the player may fire again; 0 when they may now.
float client_session_cooldown(const ClientSession *session, Nanoseconds now);

ClientStats client_session_stats(const ClientSession *session);

// ---- Talking ----

/// These clean and cut the text as words.h does. They return false, and do nothing, while the
/// session is not playing or NOTE_WINDOW of them wait for the server, which takes LINES_PER_SECOND.
bool client_session_say(ClientSession *session, const char *text);
bool client_session_rename(ClientSession *session, const char *name);

/// Gives the oldest line that was not given yet, the player's own included, or returns false.
bool client_session_take_chat(ClientSession *session, ChatLine *line);

/// The names, the scores and the round. They arrive a little after the player is let in.
const ClientRoster *client_session_roster(const ClientSession *session);

// ---- The lab ----

/// Requests arrive once each and in order, and a refusal comes back as a notice in the chat.
/// Returns false, and does nothing, for one that is not valid, while the session is not playing, or
/// while NOTE_WINDOW notes wait for the server, which takes LAB_REQUESTS_PER_SECOND.
bool client_session_ask(ClientSession *session, const LabRequest *request);

/// What to be sent readings of. It may be called on every frame.
void client_session_set_interest(ClientSession *session, Interest interest);

/// Never NULL, and all zeroes until the server has said otherwise.
const LabStatus *client_session_lab(const ClientSession *session);
const LessonPart *client_session_lesson(const ClientSession *session);

/// What has arrived of the readings of this world. Never NULL.
const Readings *client_session_readings(const ClientSession *session);

/// Each body and shot as the newest update of it has it, with its age at the view's `tick`. The
/// session owns them, and they are valid until the next call.
const Ghosts *client_session_ghosts(ClientSession *session, double tick);

const LinkHistory *client_session_link_history(const ClientSession *session);

// ---- For drawing ----

/// The tick to draw at `now`. It never runs backwards within a world, and is 0 until the player is
/// let in.
double client_session_view_tick(const ClientSession *session, Nanoseconds now);

/// The world at `tick`, which is client_session_view_tick or a little before, from what has arrived
/// so far. The session owns the view, which is valid until the next call. Empty while joining.
const View *client_session_view(ClientSession *session, double tick);

/// The same table as a view has, at no cost. Never NULL.
const ShapeTable *client_session_shapes(const ClientSession *session);

/// Gives the next impact that has happened by the view's `tick`, once, or returns false.
bool client_session_take_impact(ClientSession *session, double tick, Impact *impact);

/// Where one body was last said to be, which costs far less than a view.
/// Returns false for a body that has not arrived or is gone.
bool client_session_find_body(const ClientSession *session, uint32_t id, ViewBody *body);
