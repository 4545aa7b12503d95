// The player's side of the lab: what is switched on, what its keys ask of the server, and the last
// readings, which the screens show. It does no I/O. Each frame:
//
//     desk_press(desk, ...) and desk_release(desk, ...), as keys come
//     desk_follow(desk, &facts, now);
//     desk_aim(desk, view, camera, has_ground);
//     while (desk_take_request(desk, &request)) ...;
//     client_session_set_interest(session, desk_interest(desk));
#pragma once

#include "client/lab/pointing.h"
#include "client/lab/traces.h"
#include "client/settings/keys.h"
#include "common/protocol/note.h"
#include "common/protocol/time.h"

/// They join Show's bits, and are not asked of the server as those are.
enum { SHOW_GHOSTS = 1 << 16, SHOW_NETWORK = 1 << 17, SHOW_INSPECTION = 1 << 18 };

enum { DESK_REQUESTS = 16 };  // between two frames; more are dropped

/// What the server has told everyone.
typedef struct {
    uint32_t world_number;
    LabStatus status;
    LessonPart lesson;
    bool is_admin;
    Mode mode;
} LabFacts;

/// All zeroes is the start. Callers read it, and fill in the readings.
typedef struct {
    LabFacts facts;
    bool has_first_laws;
    Laws first_laws;  // the first that were told of this world
    Nanoseconds now;
    bool is_open;
    uint32_t shows;   // what is switched on, whether or not the desk is in use
    ShapeKind shape;  // to spawn next

    Pose camera;
    Target target;
    bool has_subject, is_pinned;
    uint32_t subject;  // the slot to inspect
    bool wants_spawn;  // which waits for a view to find room in
    bool is_dragging;
    Target grip;

    // The readings.
    bool has_time, has_inspection;
    LabTime time;
    Inspection inspection;
    Look inspected_look;
    uint32_t mark_count, left_out;
    float impulse_scale;
    LedgerTraces ledger;
    LinkTraces link;

    const char *remark;  // why a key did nothing
    Nanoseconds remark_until;

    bool is_repeating;
    Action repeated;
    Nanoseconds repeats_at;
    LabStatus expected;  // what was asked for, until the server's answer can have come
    Nanoseconds expected_until;
    LabRequest requests[DESK_REQUESTS];
    size_t request_count;
} Desk;

/// Its keys work and its readings show while it is open, in a lesson, and with a recording.
bool desk_is_in_use(const Desk *desk);

/// What is on the screen, of Show's bits and ours.
uint32_t desk_shown(const Desk *desk);

/// The bit that an action switches, or 0.
uint32_t desk_bit_of(Action action);

/// Why the player may not change time, or the world; NULL when they may.
const char *desk_time_refusal(const Desk *desk);
const char *desk_world_refusal(const Desk *desk);
const char *desk_save_refusal(const Desk *desk);

/// These take any action, and ignore those that are not the lab's.
void desk_press(Desk *desk, Action action);
void desk_release(Desk *desk, Action action);

/// For when the releases will go elsewhere.
void desk_let_go(Desk *desk);

/// Shows a static string for a few seconds.
void desk_remark(Desk *desk, const char *text);

/// Passes the request on, or remarks on why it may not. Returns true for the former.
bool desk_ask(Desk *desk, LabRequest request);

/// Also switches on what a lesson's part asks for, and repeats a held key.
void desk_follow(Desk *desk, const LabFacts *facts, Nanoseconds now);

void desk_aim(Desk *desk, const View *view, Pose camera, bool has_ground);

Interest desk_interest(const Desk *desk);

/// Gives the oldest request, or returns false.
bool desk_take_request(Desk *desk, LabRequest *request);
