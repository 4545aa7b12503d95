// The player's side of the lab: what is switched on, what its keys ask of the server, and the last
// readings, which the screens show. It does no I/O. Each frame:
//
//     client_lab_press(lab, ...) and client_lab_release(lab, ...), as keys come
//     client_lab_follow(lab, &facts, now);
//     client_lab_aim(lab, view, camera, has_ground);
//     while (client_lab_take_request(lab, &request)) ...;
//     client_session_set_interest(session, client_lab_interest(lab));
#pragma once

#include "client/settings/keys.h"
#include "client/ui/lab/bond_marks.h"
#include "client/ui/lab/curves.h"
#include "client/ui/lab/joint_marks.h"
#include "client/ui/lab/picking.h"
#include "common/protocol/note.h"
#include "common/protocol/time.h"

/// They join Show's bits, and are not asked of the server as those are.
enum { SHOW_GHOSTS = 1 << 16, SHOW_NETWORK = 1 << 17, SHOW_INSPECTION = 1 << 18 };

enum { MAX_WAITING_REQUESTS = 16 };  // between two frames; more are dropped

/// The server's state, as it was last received.
typedef struct {
    uint32_t world_number;
    LabStatus status;
    LessonPart lesson;
    bool is_admin;
    Mode mode;
} LabFacts;

/// For the legend.
typedef struct {
    uint32_t mark_count, left_out;  // that the server sent, and that it did not
    float impulse_scale;            // N s that a metre of a contact's normal stands for
    JointScale joints;
    BondScale bonds;
} OverlayTotals;

OverlayTotals overlay_totals_of(const Survey *survey, const BondedBodies *bonded);

/// All zeroes is the start. Callers read it, and fill in the readings.
typedef struct {
    LabFacts facts;
    bool has_first_world_settings;
    WorldSettings first_world_settings;  // the first that were received for this world
    Nanoseconds now;
    bool is_open;
    uint32_t shows;   // what is switched on, whether or not the lab is in use
    ShapeKind shape;  // to spawn next

    Pose camera;
    PickHit target;
    bool has_subject, is_pinned;
    uint32_t subject;  // the slot to inspect
    bool wants_spawn;  // which waits for a view to find room in
    bool is_dragging;
    PickHit grip;

    // The readings.
    bool has_time, has_inspection;
    LabTime time;
    Shortfalls shortfalls;
    Inspection inspection;
    ShapeDesc inspected_shape;
    OverlayTotals overlay_totals;
    LedgerCurves ledger;
    NetworkCurves network;

    const char *notice;  // why a key did nothing
    Nanoseconds notice_until;

    bool is_repeating;
    Action repeated;
    Nanoseconds repeats_at;
    LabStatus expected;  // what was asked for, until the server's answer can have come
    Nanoseconds expected_until;
    LabRequest requests[MAX_WAITING_REQUESTS];
    size_t request_count;
} ClientLab;

/// Its keys work and its readings show while it is open, in a lesson, and with a recording.
bool client_lab_is_in_use(const ClientLab *lab);

/// What is on the screen, of Show's bits and ours.
uint32_t client_lab_shown(const ClientLab *lab);

/// The bit that an action switches, or 0.
uint32_t client_lab_bit_of(Action action);

/// Why the player may not change time, or the world; NULL when they may.
const char *client_lab_time_refusal(const ClientLab *lab);
const char *client_lab_world_refusal(const ClientLab *lab);
const char *client_lab_save_refusal(const ClientLab *lab);

/// These take any action, and ignore those that are not the lab's.
void client_lab_press(ClientLab *lab, Action action);
void client_lab_release(ClientLab *lab, Action action);

/// For when the release events will go elsewhere, as on losing the focus.
void client_lab_release_all(ClientLab *lab);

/// Shows a static string for a few seconds.
void client_lab_notify(ClientLab *lab, const char *text);

/// Passes the request on, or shows why it may not. Returns true for the former.
bool client_lab_ask(ClientLab *lab, LabRequest request);

/// Also switches on what a lesson's part asks for, and repeats a held key.
void client_lab_follow(ClientLab *lab, const LabFacts *facts, Nanoseconds now);

void client_lab_aim(ClientLab *lab, const View *view, Pose camera, bool has_ground);

Interest client_lab_interest(const ClientLab *lab);

/// Gives the oldest request, or returns false.
bool client_lab_take_request(ClientLab *lab, LabRequest *request);
