#include "client/ui/lab/lab.h"

#include <string.h>

#include "client/ui/lab/overlays.h"

#define REPEAT_DELAY (350 * MILLISECOND)
#define TICK_REPEAT (SECOND / 15)  // under LAB_REQUESTS_PER_SECOND, so that none queue up
#define SECOND_REPEAT (SECOND / 5)
#define NOTICE_TIME (3 * SECOND)
#define ANSWER_TIME SECOND

static const ShapeDesc SPAWNED[PROP_KIND_COUNT] = {
    {SHAPE_BOX, .size = {1, 1, 1}},
    {SHAPE_SPHERE, .radius = 0.5f},
    {SHAPE_CAPSULE, .radius = 0.3f, .length = 1},
};

OverlayTotals overlay_totals_of(const Survey *survey, const BondedBodies *bonded) {
    return (OverlayTotals){survey->mark_count, survey->left_out, overlays_impulse_scale(survey),
                           joint_marks_scale(survey), bond_marks_scale(bonded)};
}

bool client_lab_is_in_use(const ClientLab *lab) {
    return lab->is_open || lab->facts.lesson.count > 0 || lab->facts.status.is_recording;
}

uint32_t client_lab_shown(const ClientLab *lab) {
    return client_lab_is_in_use(lab) ? lab->shows | SHOW_TIME : 0;
}

uint32_t client_lab_bit_of(Action action) {
    static const uint32_t bits[ACTION_COUNT + 1] = {
        [ACTION_CONTACTS] = SHOW_CONTACTS,  [ACTION_BOUNDS] = SHOW_BOUNDS,
        [ACTION_ISLANDS] = SHOW_ISLANDS,    [ACTION_VELOCITIES] = SHOW_VELOCITIES,
        [ACTION_SWEEPS] = SHOW_SWEEPS,      [ACTION_GHOSTS] = SHOW_GHOSTS,
        [ACTION_INSPECT] = SHOW_INSPECTION, [ACTION_LEDGER] = SHOW_LEDGER,
        [ACTION_NETWORK] = SHOW_NETWORK,    [ACTION_JOINTS] = SHOW_JOINTS,
        [ACTION_BONDS] = SHOW_BONDS,
    };
    return bits[action];
}

Interest client_lab_interest(const ClientLab *lab) {
    uint32_t shown = client_lab_shown(lab);
    bool inspects = (shown & SHOW_INSPECTION) && lab->has_subject;
    return (Interest){shown & SHOW_EVERYTHING, inspects, inspects ? lab->subject : 0};
}

// ---- Asking ----

static const char *rights_refusal(const ClientLab *lab) {
    return lab->facts.is_admin || lab->facts.status.is_open_to_all ? NULL : "Only for admins here";
}

const char *client_lab_time_refusal(const ClientLab *lab) {
    if (rights_refusal(lab)) return rights_refusal(lab);
    return lab->facts.mode == MODE_SANDBOX ? NULL : "Not in Par or Versus";
}

const char *client_lab_world_refusal(const ClientLab *lab) {
    return lab->facts.status.is_recording ? "Not in a recording" : client_lab_time_refusal(lab);
}

const char *client_lab_save_refusal(const ClientLab *lab) {
    return lab->facts.status.is_recording ? client_lab_world_refusal(lab) : rights_refusal(lab);
}

void client_lab_notify(ClientLab *lab, const char *text) {
    lab->notice = text;
    lab->notice_until = lab->now + NOTICE_TIME;
}

static bool is_refused(ClientLab *lab, const char *refusal) {
    if (refusal) client_lab_notify(lab, refusal);
    return refusal != NULL;
}

// A second press often comes before the answer to the first.
static LabStatus predicted_status(const ClientLab *lab) {
    LabStatus status = lab->now < lab->expected_until ? lab->expected : lab->facts.status;
    if (status.slowness == 0) status.slowness = 1;
    return status;
}

static void expect(ClientLab *lab, const LabRequest *request) {
    lab->expected = predicted_status(lab);
    lab->expected_until = lab->now + ANSWER_TIME;
    if (request->kind == LAB_SLOW)
        lab->expected.slowness = request->slowness;
    else
        lab->expected.is_paused = request->kind != LAB_PLAY;
}

bool client_lab_ask(ClientLab *lab, LabRequest request) {
    bool is_about_time = request.kind <= LAB_SLOW;
    const char *refusal =
        is_about_time ? client_lab_time_refusal(lab) : client_lab_world_refusal(lab);
    if (request.kind == LAB_SAVE) refusal = client_lab_save_refusal(lab);
    // Anyone may go on where a lesson has stopped. Only the server knows whether an admin did.
    if (request.kind == LAB_PLAY && lab->facts.lesson.count > 0) refusal = NULL;
    if (is_refused(lab, refusal) || lab->request_count == MAX_WAITING_REQUESTS) return false;
    if (is_about_time) expect(lab, &request);
    lab->requests[lab->request_count++] = request;
    lab->notice = NULL;
    return true;
}

bool client_lab_take_request(ClientLab *lab, LabRequest *request) {
    if (lab->request_count == 0) return false;
    *request = lab->requests[0];
    memmove(lab->requests, lab->requests + 1, --lab->request_count * sizeof *request);
    return true;
}

// ---- Time ----

static void step(ClientLab *lab, Action action, bool is_repeat) {
    bool is_tick = action == ACTION_STEP || action == ACTION_STEP_BACK;
    int32_t ticks = is_tick ? 1 : TICKS_PER_SECOND;
    if (action == ACTION_STEP_BACK || action == ACTION_REWIND) ticks = -ticks;
    lab->is_repeating = client_lab_ask(lab, (LabRequest){LAB_STEP, .ticks = ticks});
    lab->repeated = action;
    Nanoseconds interval = is_tick ? TICK_REPEAT : SECOND_REPEAT;
    lab->repeats_at = lab->now + (is_repeat ? interval : REPEAT_DELAY);
}

static void change_speed(ClientLab *lab, bool is_slower) {
    uint32_t slowness =
        is_slower ? 2 * predicted_status(lab).slowness : predicted_status(lab).slowness / 2;
    if (slowness > MAX_SLOWNESS) slowness = MAX_SLOWNESS;
    client_lab_ask(lab, (LabRequest){LAB_SLOW, .slowness = slowness ? slowness : 1});
}

// ---- The world ----

static bool points_at_something(const ClientLab *lab) {
    return lab->target.is_hit && lab->target.slot != NO_SLOT;
}

static bool may_touch_target(ClientLab *lab) {
    if (is_refused(lab, client_lab_world_refusal(lab))) return false;
    bool is_body = points_at_something(lab) && slot_is_body(lab->target.slot);
    return !is_refused(lab, is_body ? NULL : "Point at a body first");
}

static void grab(ClientLab *lab) {
    const PickHit *target = &lab->target;
    if (lab->is_dragging || !may_touch_target(lab)
        || is_refused(lab, target->is_static ? "That body is fixed in place" : NULL))
        return;
    lab->is_dragging = client_lab_ask(
        lab, (LabRequest){LAB_GRAB, .slot = target->slot, .point = target->local_point});
    lab->grip = *target;
}

static void drop(ClientLab *lab) {
    if (lab->is_dragging && !client_lab_world_refusal(lab))
        client_lab_ask(lab, (LabRequest){.kind = LAB_RELEASE});
    lab->is_dragging = false;
}

// ---- Keys ----

// Pointing at another body moves the pin.
static void pin(ClientLab *lab) {
    bool is_other = points_at_something(lab) && lab->target.slot != lab->subject;
    if (is_other) lab->subject = lab->target.slot;
    lab->has_subject |= is_other;
    if (is_refused(lab, lab->has_subject ? NULL : "Point at a body first")) return;
    lab->is_pinned = is_other || !lab->is_pinned || !(lab->shows & SHOW_INSPECTION);
    lab->shows |= SHOW_INSPECTION;
}

void client_lab_press(ClientLab *lab, Action action) {
    if (action == ACTION_LAB) lab->is_open = !lab->is_open;
    if (!client_lab_is_in_use(lab)) {
        client_lab_release_all(lab);
        return;
    }
    lab->shows ^= client_lab_bit_of(action);
    switch (action) {
    case ACTION_PAUSE:
        client_lab_ask(
            lab, (LabRequest){.kind = predicted_status(lab).is_paused ? LAB_PLAY : LAB_PAUSE});
        break;
    case ACTION_STEP_BACK:
    case ACTION_STEP:
    case ACTION_REWIND:
    case ACTION_SKIP: step(lab, action, false); break;
    case ACTION_SLOWER:
    case ACTION_FASTER: change_speed(lab, action == ACTION_SLOWER); break;
    case ACTION_SPAWN: lab->wants_spawn = true; break;
    case ACTION_SHAPE: lab->shape = (lab->shape + 1) % PROP_KIND_COUNT; break;
    case ACTION_DRAG: grab(lab); break;
    case ACTION_DELETE:
        if (may_touch_target(lab))
            client_lab_ask(lab, (LabRequest){LAB_DELETE, .slot = lab->target.slot});
        break;
    case ACTION_REPEAT_SHOT: client_lab_ask(lab, (LabRequest){.kind = LAB_REPEAT_SHOT}); break;
    case ACTION_RETAKE_SHOT: client_lab_ask(lab, (LabRequest){.kind = LAB_RETAKE_SHOT}); break;
    case ACTION_RESTART: client_lab_ask(lab, (LabRequest){.kind = LAB_RESTART}); break;
    case ACTION_INSPECT: lab->is_pinned = false; break;
    case ACTION_PIN: pin(lab); break;
    default: break;
    }
}

void client_lab_release(ClientLab *lab, Action action) {
    if (action == lab->repeated) lab->is_repeating = false;
    if (action == ACTION_DRAG) drop(lab);
}

void client_lab_release_all(ClientLab *lab) {
    lab->is_repeating = false;
    drop(lab);
}

// ---- Following the game ----

static void follow_lesson(ClientLab *lab, const LessonPart *part) {
    const Interest *interest = &part->interest;
    lab->shows = (interest->shows & SHOW_EVERYTHING) | (interest->inspects ? SHOW_INSPECTION : 0);
    lab->has_subject = lab->is_pinned = interest->inspects;
    lab->subject = interest->slot;
    lab->expected_until = 0;  // a part may stop the world
}

void client_lab_follow(ClientLab *lab, const LabFacts *facts, Nanoseconds now) {
    const LessonPart *part = &facts->lesson;
    bool is_new_world = facts->world_number != lab->facts.world_number;
    if (is_new_world) lab->has_subject = lab->is_pinned = lab->is_dragging = false;
    if (part->number != lab->facts.lesson.number || (is_new_world && part->count > 0)
        || strcmp(part->caption, lab->facts.lesson.caption) != 0)
        follow_lesson(lab, part);
    if (is_new_world || !lab->has_first_world_settings) {
        lab->has_first_world_settings = facts->status.has_world_settings;
        lab->first_world_settings = facts->status.world_settings;
    }
    lab->facts = *facts;
    lab->now = now;

    LabStatus expected = predicted_status(lab);
    if (expected.is_paused == facts->status.is_paused
        && expected.slowness == (facts->status.slowness ? facts->status.slowness : 1))
        lab->expected_until = 0;
    if (now >= lab->notice_until) lab->notice = NULL;
    if (lab->is_repeating && now >= lab->repeats_at) step(lab, lab->repeated, true);
}

// The last body stays the subject while the crosshair is on none.
void client_lab_aim(ClientLab *lab, const View *view, Pose camera, bool has_ground) {
    // At full speed, each of the player's own shots would snatch the crosshair as it left.
    View still = *view;
    if (lab_time_is_normal(&lab->facts.status)) still.shot_count = 0;
    lab->camera = camera;
    lab->target = pick_surface(&still, camera, has_ground);
    if (lab->wants_spawn) {
        const ShapeDesc *desc = &SPAWNED[lab->shape];
        client_lab_ask(lab,
                       (LabRequest){LAB_SPAWN, .desc = *desc,
                                    .point = pick_spawn_point(view, camera, has_ground, desc)});
    }
    lab->wants_spawn = false;
    if (lab->is_pinned || lab->is_dragging || !points_at_something(lab)) return;
    lab->has_subject = true;
    lab->subject = lab->target.slot;
}
