#include "server/scene/shots.h"

#include "common/base/memory.h"
#include "common/protocol/ballistics.h"
#include "common/protocol/limits.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

bool scene_shots_add(const Json *object, void *context, Error *error) {
    ShotReader *reader = context;
    SceneShots *shots = reader->shots;
    if (shots->count == SCENE_MAX_SHOTS)
        return error_fail(error, ": a scene may have at most %d shots", SCENE_MAX_SHOTS);

    size_t type;
    if (!field_read_choice(object, "type", (Choices){"a shot", SHOT_NAMES, SHOT_TYPE_COUNT}, &type,
                           error))
        return false;

    uint32_t tick = 0;
    tp_body_def muzzle = tp_body_def_default();
    tp_vec3 target = {0};
    const Json *already_read;
    const JsonField fields[] = {
        {"type", .other = &already_read},         {"tick", .whole = &tick, .max = SCENE_MAX_TICK},
        {"position", .vector = &muzzle.position}, {"orientation", .rotation = &muzzle.orientation},
        {"look_at", .vector = &target},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    tp_problem problem = tp_body_def_check(&muzzle);
    if (problem.field) return error_fail(error, ".%s: %s", problem.field, problem.reason);

    Pose camera = {vec3_from_physics(muzzle.position), quat_from_physics(muzzle.orientation)};
    uint32_t index = (uint32_t)shots->count;
    array_push(shots, (SceneShot){tick, index, (ShotType)type, camera});
    if (!json_member(object, "look_at")) return true;

    if (json_member(object, "orientation"))
        return error_fail(error, ": has both \"orientation\" and \"look_at\"; keep one");
    if (vec3_distance(vec3_from_physics(target), camera.position) == 0)
        return error_fail(error, ".look_at: must be another point than \"position\"");
    array_push(&reader->targets, (ShotTarget){index, vec3_from_physics(target)});
    return true;
}

bool scene_shots_aim(const ShotReader *reader, const ShotTunings *tunings, bool has_ground,
                     Error *error) {
    for (size_t i = 0; i < reader->targets.count; i++) {
        SceneShot *shot = &reader->shots->items[reader->targets.items[i].shot];
        ShotSpec spec = shot_tuned(tunings, shot->type);
        Vec3 centre = reader->targets.items[i].point;
        // With its centre aimed at a point on the ground, it would land well short.
        if (has_ground && centre.y >= 0) centre.y = float_max(centre.y, spec.radius);
        Vec3 offset = vec3_sub(centre, shot->camera.position);
        if (ballistics_solve(&spec, offset, &shot->camera.orientation, 1) == 0)
            return error_fail(
                error,
                "[%u].look_at: is out of the %s's reach at %.3g m/s; fire from nearer, "
                "or raise its \"speed\" in \"tuning\"",
                shot->index, SHOT_NAMES[shot->type], (double)vec3_length(spec.muzzle_velocity));
    }
    return true;
}

static int by_firing_order(const void *first, const void *second) {
    const SceneShot *a = first, *b = second;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

bool scene_shots_finish(SceneShots *shots, Error *error) {
    if (shots->count == 0) return true;
    qsort(shots->items, shots->count, sizeof(SceneShot), by_firing_order);
    size_t peak = scene_shots_peak(shots);
    if (peak <= MAX_SHOTS) return true;
    return error_fail(error,
                      ": %zu would be in flight at once, and the limit is %d; spread them over "
                      "more than the %d ticks that each lasts",
                      peak, MAX_SHOTS, SHOT_LIFETIME_TICKS);
}

// A shot's id is not free until the tick after its removal, so it counts for that tick too.
size_t scene_shots_peak(const SceneShots *shots) {
    size_t peak = 0, oldest = 0;
    for (size_t newest = 0; newest < shots->count; newest++) {
        while (shots->items[newest].tick - shots->items[oldest].tick > SHOT_LIFETIME_TICKS)
            oldest++;
        if (newest - oldest + 1 > peak) peak = newest - oldest + 1;
    }
    return peak;
}

static bool check_tuned(const Json *object, const char *key, float value, float least, float most,
                        const char *unit, Error *error) {
    if (!json_member(object, key) || (value >= least && value <= most)) return true;
    return error_fail(error, ".%s: must be from %g to %g %s", key, (double)least, (double)most,
                      unit);
}

static bool read_tuning(const Json *object, ShotTuning *shot, Error *error) {
    const JsonField fields[] = {
        {"mass", .number = &shot->mass},
        {"radius", .number = &shot->radius},
        {"speed", .number = &shot->speed},
        {"cooldown", .whole = &shot->cooldown_ticks, .min = MIN_SHOT_COOLDOWN,
         .max = MAX_SHOT_COOLDOWN},
    };
    return fields_read(object, fields, COUNT_OF(fields), error)
           && check_tuned(object, "mass", shot->mass, MIN_SHOT_MASS, MAX_SHOT_MASS, "kg", error)
           && check_tuned(object, "radius", shot->radius, MIN_SHOT_RADIUS, MAX_SHOT_RADIUS, "m",
                          error)
           && check_tuned(object, "speed", shot->speed, MIN_SHOT_SPEED, MAX_SHOT_SPEED, "m/s",
                          error);
}

bool shot_tunings_read(const Json *object, void *context, Error *error) {
    ShotTunings *tunings = context;
    const Json *given[SHOT_TYPE_COUNT] = {0};
    JsonField fields[SHOT_TYPE_COUNT];
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        fields[type] = (JsonField){SHOT_NAMES[type], .other = &given[type]};
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        if (given[type] && !read_tuning(given[type], &tunings->of[type], error))
            return field_fail_in(given[type]->key, error);
    return true;
}
