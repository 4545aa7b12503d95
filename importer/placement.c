#include "importer/placement.h"

#include "common/protocol/limits.h"
#include "server/scene/convert.h"

#define ON_GROUND 0.002f  // m

static Bounds body_bounds(const tp_body_def *def) {
    Affine unit = affine_scaling(1);
    Vec3 position = vec3_from_physics(def->position);
    Bounds bounds = {position, position};
    for (size_t i = 0; i < 3; i++) {
        Vec3 axis = unit.axes[i], own = quat_unrotate(quat_from_physics(def->orientation), axis);
        bounds.high = vec3_add_scaled(bounds.high, axis, shape_reach(def->shape, own));
        bounds.low = vec3_add_scaled(bounds.low, axis, -shape_reach(def->shape, vec3_negate(own)));
    }
    return bounds;
}

static Bounds scene_bounds(const Scene *scene) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->bodies.count; i++)
        bounds = bounds_join(bounds, body_bounds(&scene->bodies.items[i].def));
    return bounds;
}

/// Whether the lowest moving bodies stand on the ground itself, with no scenery under one of them.
/// Then whatever scenery is below the ground was meant to be buried.
static bool stands_on_ground(const Scene *scene) {
    ARRAY(Bounds) buried = {0};
    ARRAY(Vec3) feet = {0};
    bool is_sunk = false, stands = false;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const tp_body_def *def = &scene->bodies.items[i].def;
        Bounds bounds = body_bounds(def);
        if (bounds.low.y < -ON_GROUND && def->is_static) array_push(&buried, bounds);
        if (def->is_static) continue;
        is_sunk |= bounds.low.y < -ON_GROUND;
        if (bounds.low.y < ON_GROUND) array_push(&feet, bounds_centre(bounds));
    }
    for (size_t i = 0; i < feet.count && !stands && !is_sunk; i++) {
        Vec3 foot = feet.items[i];
        Bounds below = {{foot.x, -INFINITY, foot.z}, foot};
        stands = true;
        for (size_t j = 0; j < buried.count && stands; j++)
            stands = !bounds_meet(buried.items[j], below);
    }
    array_free(&buried);
    array_free(&feet);
    return stands;
}

static bool is_within(Bounds bounds, float range) {
    return bounds_longest_side((Bounds){{0}, vec3_max(bounds.high, vec3_negate(bounds.low))})
           <= range;
}

static bool is_within_at(Bounds bounds, Vec3 shift, float range) {
    return is_within((Bounds){vec3_add(bounds.low, shift), vec3_add(bounds.high, shift)}, range);
}

static void move_bodies(Scene *scene, Vec3 shift) {
    for (size_t i = 0; i < scene->bodies.count; i++) {
        tp_vec3 *position = &scene->bodies.items[i].def.position;
        *position = vec3_to_physics(vec3_add(vec3_from_physics(*position), shift));
    }
}

bool placement_settle(Scene *scene, Vec3 origin, Vec3 *shift, Error *error) {
    bool is_far = !is_within_at(scene_bounds(scene), origin, CAMERA_RANGE / 2);
    if (!is_far) move_bodies(scene, origin);
    Bounds bounds = scene_bounds(scene);
    *shift = vec3(0, 0, 0);
    if (is_far) {
        *shift = vec3_negate(bounds_centre(bounds));
        shift->y = -bounds.low.y;
    } else if (scene->world.has_ground && bounds.low.y < -ON_GROUND && !stands_on_ground(scene)) {
        shift->y = -bounds.low.y;
    }
    if (!is_within_at(bounds, *shift, TP_WORLD_EXTENT))
        return error_fail(error,
                          "is %.4g m across, which the world cannot hold; give a smaller --scale",
                          (double)bounds_longest_side(bounds));
    move_bodies(scene, *shift);
    if (is_far) *shift = vec3_sub(vec3(0, 0, 0), vec3_sub(origin, *shift));  // never -0
    return true;
}

Pose placement_camera(const Scene *scene) {
    Bounds subject = bounds_empty(), all = scene_bounds(scene);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const tp_body_def *def = &scene->bodies.items[i].def;
        Bounds bounds = body_bounds(def);
        Vec3 size = vec3_sub(bounds.high, bounds.low);
        if (!def->is_static || size.y > float_min(size.x, size.z) / 4)
            subject = bounds_join(subject, bounds);
    }
    if (subject.low.x > subject.high.x) subject = all;

    // A sphere fills a view of 60 degrees from twice its radius away.
    Vec3 centre = bounds_centre(subject);
    float distance = float_max(vec3_distance(subject.low, subject.high), 1);
    Vec3 position = vec3_add_scaled(centre, vec3(0, 0.4f, 0.92f), distance);
    position.y = float_max(position.y, all.high.y + distance / 10);  // never inside a hill
    Vec3 corner = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    position = vec3_min(vec3_max(position, vec3_negate(corner)), corner);
    Vec3 back = vec3_sub(position, centre);
    return (Pose){position, quat_from_axis_angle(vec3(1, 0, 0), -float_atan2(back.y, back.z))};
}
