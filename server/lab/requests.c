#include "server/lab/requests.h"

static bool change(Lab *lab, GameCommand command, Error *refusal) {
    if (lab->changes >= MAX_CHANGES_PER_STEP)
        return error_fail(refusal, "%d changes are the most for one tick; step, or play",
                          MAX_CHANGES_PER_STEP);
    lab->changes++;
    lab_submit(lab, &(GameCommands){.items = &command, .count = 1});
    return true;
}

// ---- Time ----

static void abandon_retake(Lab *lab) {
    if (lab->is_retaking) array_clear(&lab->waiting);
    lab->is_retaking = false;
}

static bool control_time(Lab *lab, const LabRequest *request, Error *refusal) {
    LabTime time = lab_time(lab);
    if (request->kind == LAB_STEP && request->ticks < 0 && time.tick == time.first
        && !lab->control.is_seeking)
        return error_fail(refusal, history_has_started(&lab->history)
                                       ? "the history goes no further back"
                                       : "no history has been kept so far; it begins now");
    if (request->kind == LAB_STEP || request->kind == LAB_SEEK) abandon_retake(lab);
    if (request->kind == LAB_PLAY) lab->is_paused_by_lesson = false;
    time_control_request(&lab->control, request, time, REWIND_TICKS);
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
    if (lab->game->entities.player_shot_room == 0)
        return error_fail(refusal, "too many shots are in flight; let some end");
    return change(lab, (GameCommand){GAME_COMMAND_FIRE, .fire = lab->last_shot}, refusal);
}

/// All else that was done at that tick is done again too, such as a prop that was set up for it.
static bool retake_shot(Lab *lab, Error *refusal) {
    if (!lab->has_shot) return error_fail(refusal, "no player has fired in this world yet");
    LabTime time = lab_time(lab);
    uint64_t tick = lab->last_shot_tick - lab->game->first_tick;
    if (tick < time.first || tick > time.last)
        return error_fail(refusal, "the last shot is not in the history; repeat it instead");

    WorldSettings world_settings =
        lab->is_retaking ? lab->retake_world_settings : lab_world_settings(lab);
    abandon_retake(lab);
    const GameCommands *commands = &lab->newest;
    if (tick < time.last) {
        commands = history_commands(&lab->history, lab->last_shot_tick);
        lab_submit(lab, commands);
    }
    if (!has_last_shot(lab, commands))
        array_push(&lab->waiting, (GameCommand){GAME_COMMAND_FIRE, .fire = lab->last_shot});
    lab->is_retaking = true;
    lab->retake_world_settings = world_settings;
    time_control_request(&lab->control, &(LabRequest){LAB_SEEK, .tick = tick}, time, 0);
    return control_time(lab, &(LabRequest){.kind = LAB_PLAY}, refusal);
}

// ---- The world ----

static bool set_world_settings(Lab *lab, const WorldSettings *world_settings, Error *refusal) {
    GameCommand command = {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = *world_settings};
    if (!game_command_is_valid(&command))
        return error_fail(refusal, "gravity must be at most %g m/s^2", (double)TP_MAX_ACCELERATION);
    if (lab->is_retaking) {
        lab->retake_world_settings = *world_settings;
        return true;
    }
    WorldSettings present = lab_world_settings(lab);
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

static size_t count_spawns(const GameCommands *commands, size_t from) {
    size_t count = 0;
    for (size_t i = from; i < commands->count; i++)
        count += commands->items[i].kind == GAME_COMMAND_SPAWN;
    return count;
}

static bool spawn(Lab *lab, const LabRequest *request, Error *refusal) {
    GameCommand command = {GAME_COMMAND_SPAWN, .prop = prop_of(&request->desc, request->point)};
    if (!game_command_is_valid(&command))
        return error_fail(refusal, "that body is too large, too small or too far away");
    LabTime time = lab_time(lab);
    size_t pending = count_spawns(&lab->waiting, 0)
                     + (time.tick == time.last ? count_spawns(&lab->newest, lab->applied) : 0);
    if (pending >= lab->game->entities.prop_room)
        return error_fail(refusal, "%d spawned bodies are the most; delete one, and let time run",
                          MAX_PROPS);
    return change(lab, command, refusal);
}

/// Where a seek is going, the id may be another body's.
static bool check_body(const Lab *lab, EntityId id, Error *refusal) {
    if (lab->control.is_seeking) return error_fail(refusal, "time is on the move; try again");
    if (game_has_body(lab->game, id)) return true;
    bool is_shot = id < lab->game->entities.count && lab->game->entities.items[id].is_alive;
    return error_fail(refusal, is_shot ? "that is a shot; point at a body" : "that body is gone");
}

static bool grab(Lab *lab, const LabAction *action, Error *refusal) {
    if (!check_body(lab, action->entity, refusal)) return false;
    if (lab->game->entities.items[action->entity].is_static)
        return error_fail(refusal, "that body is static, and cannot be dragged");
    grabs_take(&lab->grabs, action->player, lab->game, action->entity, action->request.point,
               action->camera);
    return true;
}

bool lab_obey(Lab *lab, const LabAction *action, Error *refusal) {
    const LabRequest *request = &action->request;
    lab_settle(lab);
    if (lab_request_is_about_time(request->kind)) return control_time(lab, request, refusal);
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
