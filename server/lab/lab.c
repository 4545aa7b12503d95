#include "server/lab/lab.h"

#include "common/base/memory.h"
#include "server/scene/body.h"
#include "server/scene/convert.h"

static bool change(Lab *lab, GameCommand command, Error *refusal) {
    if (lab->changes >= MAX_CHANGES_PER_STEP)
        return error_fail(refusal, "%d changes are the most for one tick; step, or play",
                          MAX_CHANGES_PER_STEP);
    lab->changes++;
    live_submit(&lab->live, command);
    return true;
}

// ---- Shots ----

static bool has_last_shot(const Lab *lab, const GameCommands *commands) {
    for (size_t i = 0; i < commands->count; i++) {
        const GameCommand *command = &commands->items[i];
        if (command->kind == GAME_COMMAND_FIRE && command->fire.owner == lab->last_shot.owner
            && command->fire.fire_id == lab->last_shot.fire_id)
            return true;
    }
    return false;
}

static bool repeat_shot(Lab *lab, Error *refusal) {
    if (!lab->has_shot) return error_fail(refusal, "no player has fired in this world yet");
    if (lab->live.game->entities.player_shot_room == 0)
        return error_fail(refusal, "too many shots are in flight; let some end");
    return change(lab, (GameCommand){GAME_COMMAND_FIRE, .fire = lab->last_shot}, refusal);
}

/// All else that was done at that tick is done again too, such as a prop that was set up for it.
static bool retake_shot(Lab *lab, Error *refusal) {
    if (!lab->has_shot) return error_fail(refusal, "no player has fired in this world yet");
    LabTime time = timeline_status(&lab->live.timeline).time;
    if (lab->last_shot_tick < time.first || lab->last_shot_tick > time.last)
        return error_fail(refusal, "the last shot is not in the history; repeat it instead");
    live_retake(&lab->live, lab->last_shot_tick);
    if (!has_last_shot(lab, live_commands_at(&lab->live, lab->last_shot_tick)))
        live_submit(&lab->live, (GameCommand){GAME_COMMAND_FIRE, .fire = lab->last_shot});
    return true;
}

// ---- The world ----

static bool set_world_settings(Lab *lab, const WorldSettings *world_settings, Error *refusal) {
    GameCommand command = {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = *world_settings};
    if (!game_command_is_valid(&command))
        return error_fail(refusal, "gravity must be at most %g m/s^2", (double)TP_MAX_ACCELERATION);
    if (lab->live.is_retaking) {
        lab->live.retake_settings = *world_settings;
        return true;
    }
    WorldSettings present = timeline_status(&lab->live.timeline).lab.world_settings;
    return world_settings_are_equal(world_settings, &present) || change(lab, command, refusal);
}

static Prop prop_of(const ShapeDesc *desc, Vec3 position) {
    float disc = PI * desc->radius * desc->radius;
    tp_shape shape = tp_sphere(desc->radius);
    float volume = 4 * disc * desc->radius / 3;
    if (desc->shape == SHAPE_CAPSULE) {
        shape = tp_capsule(desc->radius, desc->length);
        volume += disc * desc->length;
    } else if (desc->shape == SHAPE_BOX) {
        shape = tp_box(desc->size.x, desc->size.y, desc->size.z);
        volume = desc->size.x * desc->size.y * desc->size.z;
    }
    return (Prop){shape, position, float_clamp(PROP_DENSITY * volume, TP_MIN_MASS, TP_MAX_MASS),
                  desc->has_colour ? desc->colour : NO_COLOUR, desc->is_static};
}

static bool spawn(Lab *lab, const LabRequest *request, Error *refusal) {
    GameCommand command = {GAME_COMMAND_SPAWN, .prop = prop_of(&request->desc, request->point)};
    if (!game_command_is_valid(&command))
        return error_fail(refusal, "that body is too large, too small or too far away");
    if (live_count_pending(&lab->live, GAME_COMMAND_SPAWN) >= lab->live.game->entities.prop_room)
        return error_fail(refusal, "%d spawned bodies are the most; delete one, and let time run",
                          MAX_PROPS);
    return change(lab, command, refusal);
}

/// Where a seek is going, the id may be another body's.
static bool check_body(const Lab *lab, EntityId id, Error *refusal) {
    if (lab->live.control.is_seeking) return error_fail(refusal, "time is on the move; try again");
    if (game_has_body(lab->live.game, id)) return true;
    bool is_shot =
        id < lab->live.game->entities.count && lab->live.game->entities.items[id].is_alive;
    return error_fail(refusal, is_shot ? "that is a shot; point at a body" : "that body is gone");
}

// ---- Dragging ----

/// It replaces what the player held.
static bool grab(Lab *lab, const LabAction *action, Error *refusal) {
    const Game *game = lab->live.game;
    EntityId id = action->entity;
    if (!check_body(lab, id, refusal)) return false;
    if (!entity_is_dynamic(&game->entities.items[id]))
        return error_fail(refusal, "that body is %s, and cannot be dragged",
                          game->entities.items[id].is_static ? "static" : "kinematic");

    Pose pose = game_entity_state(game, id).pose, camera = action->camera;
    Vec3 point = action->request.point;
    Vec3 target = vec3_add(pose.position, quat_rotate(pose.orientation, point));
    lab->grabs.count += !lab->grabs.items[action->player].is_holding;
    lab->grabs.items[action->player] =
        (Grab){.is_holding = true,
               .grip = {id, point, target},
               .generation = game->entities.items[id].generation,
               .offset = quat_unrotate(camera.orientation, vec3_sub(target, camera.position))};
    return true;
}

void grabs_move(Grabs *grabs, uint32_t player, Pose camera) {
    Grab *grab = &grabs->items[player];
    grab->grip.target = vec3_add(camera.position, quat_rotate(camera.orientation, grab->offset));
}

void grabs_release(Grabs *grabs, uint32_t player) {
    grabs->count -= grabs->items[player].is_holding;
    grabs->items[player].is_holding = false;
}

/// Submits this tick's command for each held body, and lets go of any that has left the world.
static void grabs_pull(Grabs *grabs, LiveTimeline *live) {
    const Game *game = live->game;
    for (uint32_t player = 0; grabs->count > 0 && player < MAX_PLAYERS; player++) {
        const Grab *grab = &grabs->items[player];
        if (!grab->is_holding) continue;
        GameCommand command = {GAME_COMMAND_GRIP, .grip = grab->grip};
        if (game_has_body(game, grab->grip.id)
            && game->entities.items[grab->grip.id].generation == grab->generation
            && game_command_is_valid(&command))
            live_submit(live, command);
        else
            grabs_release(grabs, player);
    }
}

// ---- A place for a new body ----

#define CLEARANCE 0.05f         // m
enum { PLACEMENT_REACH = 64 };  // lengths of the body

/// By their boxes, since neither is turned.
static bool props_meet(const Prop *a, const Prop *b) {
    Vec3 reach = vec3_scale(vec3_add(shape_extent(a->shape), shape_extent(b->shape)), 0.5f);
    Vec3 apart = vec3_abs(vec3_sub(a->position, b->position));
    return apart.x < reach.x && apart.y < reach.y && apart.z < reach.z;
}

static bool is_clear(const Game *game, const Prop *prop, const GameCommand *pending, size_t count) {
    if (!game_command_is_valid(&(GameCommand){GAME_COMMAND_SPAWN, .prop = *prop})) return false;
    for (size_t i = 0; i < count; i++)
        if (pending[i].kind == GAME_COMMAND_SPAWN && props_meet(prop, &pending[i].prop))
            return false;
    tp_body met;
    return tp_world_overlap(game->world, prop->shape, vec3_to_physics(prop->position),
                            quat_to_physics(quat_identity()), &met, 1)
           == 0;
}

/// The player's view is late, so the place that they chose may be taken, by the world or by a spawn
/// among `pending`. This is the nearest clear one by whole lengths upwards or sideways, if any.
static Vec3 find_clear_place(const Game *game, Prop prop, const GameCommand *pending,
                             size_t count) {
    static const Vec3 ways[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    Vec3 asked = prop.position;
    if (is_clear(game, &prop, pending, count)) return asked;
    Vec3 stride = vec3_add(shape_extent(prop.shape), vec3(CLEARANCE, CLEARANCE, CLEARANCE));
    for (int lengths = 1; lengths <= PLACEMENT_REACH; lengths++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            prop.position = vec3_add_scaled(asked, vec3_mul(ways[i], stride), (float)lengths);
            if (is_clear(game, &prop, pending, count)) return prop.position;
        }
    return asked;
}

// ---- The timeline's hooks ----

static bool take_request(void *context, const LabAction *action, Error *refusal) {
    Lab *lab = context;
    const LabRequest *request = &action->request;
    switch (request->kind) {
    case LAB_SET_WORLD_SETTINGS: return set_world_settings(lab, &request->world_settings, refusal);
    case LAB_SPAWN: return spawn(lab, request, refusal);
    case LAB_DELETE:
        return check_body(lab, action->entity, refusal)
               && change(lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = action->entity},
                         refusal);
    case LAB_GRAB: return grab(lab, action, refusal);
    case LAB_RELEASE: grabs_release(&lab->grabs, action->player); return true;
    case LAB_REPEAT_SHOT: return repeat_shot(lab, refusal);
    case LAB_RETAKE_SHOT: return retake_shot(lab, refusal);
    default: return error_fail(refusal, "only the host can do that");
    }
}

/// A retake's props go where they went before.
static void will_commit(void *context, GameCommand *command, const GameCommand *earlier,
                        size_t count) {
    Lab *lab = context;
    const Game *game = lab->live.game;
    if (command->kind == GAME_COMMAND_SPAWN && !lab->live.is_retaking)
        command->prop.position = find_clear_place(game, command->prop, earlier, count);
    if (command->kind != GAME_COMMAND_FIRE) return;
    lab->has_shot = true;
    lab->last_shot = command->fire;
    lab->last_shot_tick = game->tick - game->first_tick;
}

static void will_step(void *context) {
    Lab *lab = context;
    lab->changes = 0;
    grabs_pull(&lab->grabs, &lab->live);
}

static void did_seek(void *context) {
    ((Lab *)context)->grabs = (Grabs){0};
}

void lab_create(Lab *lab, Game *game, LiveOptions options) {
    *lab = (Lab){0};
    live_create(&lab->live, game, options,
                (ExperimentHooks){lab, take_request, will_commit, will_step, did_seek});
}

void lab_destroy(Lab *lab) {
    live_destroy(&lab->live);
}
