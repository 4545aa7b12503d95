#include "client/lab/desk.h"

#include <string.h>

#define REPEAT_DELAY (350 * MILLISECOND)
#define TICK_REPEAT (SECOND / 15)  // under LAB_REQUESTS_PER_SECOND, so that none queue up
#define SECOND_REPEAT (SECOND / 5)
#define REMARK_TIME (3 * SECOND)
#define ANSWER_TIME SECOND

static const Look SPAWNED[SHAPE_KIND_COUNT] = {
    {SHAPE_BOX, .size = {1, 1, 1}},
    {SHAPE_SPHERE, .radius = 0.5f},
    {SHAPE_CAPSULE, .radius = 0.3f, .length = 1},
};

bool desk_is_in_use(const Desk *desk) {
    return desk->is_open || desk->facts.lesson.count > 0 || desk->facts.status.is_recording;
}

uint32_t desk_shown(const Desk *desk) {
    return desk_is_in_use(desk) ? desk->shows | SHOW_TIME : 0;
}

uint32_t desk_bit_of(Action action) {
    static const uint32_t bits[ACTION_COUNT + 1] = {
        [ACTION_CONTACTS] = SHOW_CONTACTS,  [ACTION_BOUNDS] = SHOW_BOUNDS,
        [ACTION_ISLANDS] = SHOW_ISLANDS,    [ACTION_VELOCITIES] = SHOW_VELOCITIES,
        [ACTION_SWEEPS] = SHOW_SWEEPS,      [ACTION_GHOSTS] = SHOW_GHOSTS,
        [ACTION_INSPECT] = SHOW_INSPECTION, [ACTION_LEDGER] = SHOW_LEDGER,
        [ACTION_NETWORK] = SHOW_NETWORK,
    };
    return bits[action];
}

Interest desk_interest(const Desk *desk) {
    uint32_t shown = desk_shown(desk);
    bool inspects = (shown & SHOW_INSPECTION) && desk->has_subject;
    return (Interest){shown & SHOW_EVERYTHING, inspects, inspects ? desk->subject : 0};
}

// ---- Asking ----

static const char *rights_refusal(const Desk *desk) {
    return desk->facts.is_admin || desk->facts.status.is_open_to_all ? NULL
                                                                     : "Only for admins here";
}

const char *desk_time_refusal(const Desk *desk) {
    if (rights_refusal(desk)) return rights_refusal(desk);
    return desk->facts.mode == MODE_SANDBOX ? NULL : "Not in Par or Versus";
}

const char *desk_world_refusal(const Desk *desk) {
    return desk->facts.status.is_recording ? "Not in a recording" : desk_time_refusal(desk);
}

const char *desk_save_refusal(const Desk *desk) {
    return desk->facts.status.is_recording ? desk_world_refusal(desk) : rights_refusal(desk);
}

void desk_remark(Desk *desk, const char *text) {
    desk->remark = text;
    desk->remark_until = desk->now + REMARK_TIME;
}

static bool is_refused(Desk *desk, const char *refusal) {
    if (refusal) desk_remark(desk, refusal);
    return refusal != NULL;
}

// A second press often comes before the answer to the first.
static LabStatus believed(const Desk *desk) {
    LabStatus status = desk->now < desk->expected_until ? desk->expected : desk->facts.status;
    if (status.slowness == 0) status.slowness = 1;
    return status;
}

static void expect(Desk *desk, const LabRequest *request) {
    desk->expected = believed(desk);
    desk->expected_until = desk->now + ANSWER_TIME;
    if (request->kind == LAB_SLOW)
        desk->expected.slowness = request->slowness;
    else
        desk->expected.is_paused = request->kind != LAB_PLAY;
}

bool desk_ask(Desk *desk, LabRequest request) {
    bool is_about_time = request.kind <= LAB_SLOW;
    const char *refusal = is_about_time ? desk_time_refusal(desk) : desk_world_refusal(desk);
    if (request.kind == LAB_SAVE) refusal = desk_save_refusal(desk);
    // Anyone may go on where a lesson has stopped. Only the server knows whether an admin did.
    if (request.kind == LAB_PLAY && desk->facts.lesson.count > 0) refusal = NULL;
    if (is_refused(desk, refusal) || desk->request_count == DESK_REQUESTS) return false;
    if (is_about_time) expect(desk, &request);
    desk->requests[desk->request_count++] = request;
    desk->remark = NULL;
    return true;
}

bool desk_take_request(Desk *desk, LabRequest *request) {
    if (desk->request_count == 0) return false;
    *request = desk->requests[0];
    memmove(desk->requests, desk->requests + 1, --desk->request_count * sizeof *request);
    return true;
}

// ---- Time ----

static void step(Desk *desk, Action action, bool is_repeat) {
    bool is_tick = action == ACTION_STEP || action == ACTION_STEP_BACK;
    int32_t ticks = is_tick ? 1 : TICKS_PER_SECOND;
    if (action == ACTION_STEP_BACK || action == ACTION_REWIND) ticks = -ticks;
    desk->is_repeating = desk_ask(desk, (LabRequest){LAB_STEP, .ticks = ticks});
    desk->repeated = action;
    Nanoseconds interval = is_tick ? TICK_REPEAT : SECOND_REPEAT;
    desk->repeats_at = desk->now + (is_repeat ? interval : REPEAT_DELAY);
}

static void change_speed(Desk *desk, bool is_slower) {
    uint32_t slowness = is_slower ? 2 * believed(desk).slowness : believed(desk).slowness / 2;
    if (slowness > MAX_SLOWNESS) slowness = MAX_SLOWNESS;
    desk_ask(desk, (LabRequest){LAB_SLOW, .slowness = slowness ? slowness : 1});
}

// ---- The world ----

static bool points_at_something(const Desk *desk) {
    return desk->target.is_hit && desk->target.slot != NO_SLOT;
}

static bool may_touch_target(Desk *desk) {
    if (is_refused(desk, desk_world_refusal(desk))) return false;
    bool is_body = points_at_something(desk) && slot_is_body(desk->target.slot);
    return !is_refused(desk, is_body ? NULL : "Point at a body first");
}

static void grab(Desk *desk) {
    const Target *target = &desk->target;
    if (desk->is_dragging || !may_touch_target(desk)
        || is_refused(desk, target->is_static ? "That body is fixed in place" : NULL))
        return;
    desk->is_dragging =
        desk_ask(desk, (LabRequest){LAB_GRAB, .slot = target->slot, .point = target->local_point});
    desk->grip = *target;
}

static void drop(Desk *desk) {
    if (desk->is_dragging && !desk_world_refusal(desk))
        desk_ask(desk, (LabRequest){.kind = LAB_RELEASE});
    desk->is_dragging = false;
}

// ---- Keys ----

// Pointing at another body moves the pin.
static void pin(Desk *desk) {
    bool is_other = points_at_something(desk) && desk->target.slot != desk->subject;
    if (is_other) desk->subject = desk->target.slot;
    desk->has_subject |= is_other;
    if (is_refused(desk, desk->has_subject ? NULL : "Point at a body first")) return;
    desk->is_pinned = is_other || !desk->is_pinned || !(desk->shows & SHOW_INSPECTION);
    desk->shows |= SHOW_INSPECTION;
}

void desk_press(Desk *desk, Action action) {
    if (action == ACTION_LAB) desk->is_open = !desk->is_open;
    if (!desk_is_in_use(desk)) {
        desk_let_go(desk);
        return;
    }
    desk->shows ^= desk_bit_of(action);
    switch (action) {
    case ACTION_PAUSE:
        desk_ask(desk, (LabRequest){.kind = believed(desk).is_paused ? LAB_PLAY : LAB_PAUSE});
        break;
    case ACTION_STEP_BACK:
    case ACTION_STEP:
    case ACTION_REWIND:
    case ACTION_SKIP: step(desk, action, false); break;
    case ACTION_SLOWER:
    case ACTION_FASTER: change_speed(desk, action == ACTION_SLOWER); break;
    case ACTION_SPAWN: desk->wants_spawn = true; break;
    case ACTION_SHAPE: desk->shape = (desk->shape + 1) % SHAPE_KIND_COUNT; break;
    case ACTION_DRAG: grab(desk); break;
    case ACTION_DELETE:
        if (may_touch_target(desk))
            desk_ask(desk, (LabRequest){LAB_DELETE, .slot = desk->target.slot});
        break;
    case ACTION_REPEAT_SHOT: desk_ask(desk, (LabRequest){.kind = LAB_REPEAT_SHOT}); break;
    case ACTION_RETAKE_SHOT: desk_ask(desk, (LabRequest){.kind = LAB_RETAKE_SHOT}); break;
    case ACTION_RESTART: desk_ask(desk, (LabRequest){.kind = LAB_RESTART}); break;
    case ACTION_INSPECT: desk->is_pinned = false; break;
    case ACTION_PIN: pin(desk); break;
    default: break;
    }
}

void desk_release(Desk *desk, Action action) {
    if (action == desk->repeated) desk->is_repeating = false;
    if (action == ACTION_DRAG) drop(desk);
}

void desk_let_go(Desk *desk) {
    desk->is_repeating = false;
    drop(desk);
}

// ---- Following the game ----

static void follow_lesson(Desk *desk, const LessonPart *part) {
    const Interest *interest = &part->interest;
    desk->shows = (interest->shows & SHOW_EVERYTHING) | (interest->inspects ? SHOW_INSPECTION : 0);
    desk->has_subject = desk->is_pinned = interest->inspects;
    desk->subject = interest->slot;
    desk->expected_until = 0;  // a part may stop the world
}

void desk_follow(Desk *desk, const LabFacts *facts, Nanoseconds now) {
    const LessonPart *part = &facts->lesson;
    bool is_new_world = facts->world_number != desk->facts.world_number;
    if (is_new_world) desk->has_subject = desk->is_pinned = desk->is_dragging = false;
    if (part->number != desk->facts.lesson.number || (is_new_world && part->count > 0)
        || strcmp(part->caption, desk->facts.lesson.caption) != 0)
        follow_lesson(desk, part);
    if (is_new_world || !desk->has_first_laws) {
        desk->has_first_laws = facts->status.has_laws;
        desk->first_laws = facts->status.laws;
    }
    desk->facts = *facts;
    desk->now = now;

    LabStatus expected = believed(desk);
    if (expected.is_paused == facts->status.is_paused
        && expected.slowness == (facts->status.slowness ? facts->status.slowness : 1))
        desk->expected_until = 0;
    if (now >= desk->remark_until) desk->remark = NULL;
    if (desk->is_repeating && now >= desk->repeats_at) step(desk, desk->repeated, true);
}

// The last body stays the subject while the crosshair is on none.
void desk_aim(Desk *desk, const View *view, Pose camera, bool has_ground) {
    // At full speed, each of the player's own shots would snatch the crosshair as it left.
    View still = *view;
    if (lab_time_is_normal(&desk->facts.status)) still.shot_count = 0;
    desk->camera = camera;
    desk->target = pointing_find(&still, camera, has_ground);
    if (desk->wants_spawn) {
        const Look *look = &SPAWNED[desk->shape];
        desk_ask(desk, (LabRequest){LAB_SPAWN, .look = *look,
                                    .point = pointing_find_room(view, camera, has_ground, look)});
    }
    desk->wants_spawn = false;
    if (desk->is_pinned || desk->is_dragging || !points_at_something(desk)) return;
    desk->has_subject = true;
    desk->subject = desk->target.slot;
}
