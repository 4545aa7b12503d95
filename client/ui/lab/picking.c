#include "client/ui/lab/picking.h"

#include <stdlib.h>

enum { MAX_STEPS = 64 };
#define CLEARANCE 0.05f     // m
#define PICK_RANGE 8000.0f  // m, which spans all that a camera can reach

static ViewBody shot_as_body(const ViewShot *shot) {
    return (ViewBody){.pose = {shot->position, quat_identity()},
                      .desc = {.shape = SHAPE_SPHERE, .radius = shot->radius}};
}

static void cast_ray(Caster *caster, const ViewBody *body, uint32_t slot, Vec3 eye, Vec3 ahead,
                     PickHit *target) {
    Pose pose = body->pose;
    if (vec3_length(vec3_cross(vec3_sub(eye, pose.position), ahead))
        > shape_desc_reach(&body->desc))
        return;
    Cast ray = {eye, vec3_scale(ahead, PICK_RANGE), CAST_TOUCH, .sees_out = true};
    CastHit hit = {.fraction = float_min(target->distance / PICK_RANGE, 1)};
    if (!cast_at_shape(caster, &ray, pose, &body->desc, &hit)) return;
    *target = (PickHit){.is_hit = true,
                        .slot = slot,
                        .is_static = body->desc.is_static,
                        .distance = hit.fraction * PICK_RANGE,
                        .point = hit.point,
                        .normal = hit.normal,
                        .local_point =
                            quat_unrotate(pose.orientation, vec3_sub(hit.point, pose.position))};
}

PickHit pick_surface(const View *view, Pose camera, bool has_ground) {
    Vec3 ahead = quat_rotate(camera.orientation, vec3(0, 0, -1));
    PickHit target = {.slot = NO_SLOT, .distance = INFINITY};
    if (has_ground && camera.position.y > 0 && ahead.y < -1e-6f) {
        target.is_hit = true;
        target.distance = camera.position.y / -ahead.y;
        target.point = vec3_add_scaled(camera.position, ahead, target.distance);
        target.normal = vec3(0, 1, 0);
    }
    Caster caster = view_caster(view);
    for (size_t i = 0; i < view->body_count; i++)
        cast_ray(&caster, &view->bodies[i], FIRST_BODY_SLOT + view->bodies[i].id, camera.position,
                 ahead, &target);
    for (size_t i = 0; i < view->shot_count; i++) {
        ViewBody ball = shot_as_body(&view->shots[i]);
        if (view->shots[i].slot != NO_SLOT)
            cast_ray(&caster, &ball, view->shots[i].slot, camera.position, ahead, &target);
    }
    return target;
}

/// How far a ball about the point is into the body; 0 if it is clear.
static float overlap_with(Caster *caster, const ViewBody *body, Vec3 point, float radius) {
    if (vec3_distance(point, body->pose.position) > radius + shape_desc_reach(&body->desc))
        return 0;
    CastHit hit = {.fraction = 1};
    if (!cast_at_shape(caster, &(Cast){point, .radius = radius}, body->pose, &body->desc, &hit))
        return 0;
    return radius - vec3_distance(point, hit.point);
}

static bool is_convex(const ViewBody *body) {
    return !body || (body->desc.shape != SHAPE_COMPOUND && body->desc.shape != SHAPE_MESH);
}

// A convex target lies behind its own tangent plane. All else is kept off by the ball around the
// shape.
Vec3 pick_spawn_point(const View *view, Pose camera, bool has_ground, const ShapeDesc *desc) {
    PickHit target = pick_surface(view, camera, has_ground);
    Vec3 back = quat_rotate(camera.orientation, vec3(0, 0, 1));
    Vec3 point = vec3_add_scaled(camera.position, back, -SPAWN_DISTANCE);
    float reach = shape_desc_reach(desc),
          lowest = shape_desc_core(desc).y + shape_desc_rounding(desc) + CLEARANCE;
    uint32_t cleared = NO_SLOT;
    if (target.is_hit && target.distance < SPAWN_RANGE) {
        float depth = reach;
        if (is_convex(view_find_body(view, target.slot))) {
            cleared = target.slot;
            depth = vec3_dot(vec3_abs(target.normal), shape_desc_core(desc))
                    + shape_desc_rounding(desc);
        }
        point = vec3_add_scaled(target.point, target.normal, depth + CLEARANCE);
    }
    Caster caster = view_caster(view);
    for (int step = 0; step < MAX_STEPS; step++) {
        if (has_ground) point.y = float_max(point.y, lowest);
        float overlap = 0;
        for (size_t i = 0; i < view->body_count; i++)
            if (FIRST_BODY_SLOT + view->bodies[i].id != cleared)
                overlap = float_max(overlap_with(&caster, &view->bodies[i], point, reach), overlap);
        if (overlap <= 0) break;
        point = vec3_add_scaled(point, back, float_max(overlap, 0.2f));
    }
    return point;
}

static int compare_ids(const void *id, const void *body) {
    uint32_t a = *(const uint32_t *)id, b = ((const ViewBody *)body)->id;
    return (a > b) - (a < b);
}

const ViewBody *view_find_body(const View *view, uint32_t slot) {
    if (slot == NO_SLOT || !slot_is_body(slot) || view->body_count == 0) return NULL;
    uint32_t id = slot - FIRST_BODY_SLOT;
    return bsearch(&id, view->bodies, view->body_count, sizeof(ViewBody), compare_ids);
}

bool view_find_slot(const View *view, uint32_t slot, ViewBody *thing) {
    for (size_t i = 0; slot_is_shot(slot) && i < view->shot_count; i++) {
        if (view->shots[i].slot != slot) continue;
        *thing = shot_as_body(&view->shots[i]);
        return true;
    }
    const ViewBody *body = view_find_body(view, slot);
    if (body) *thing = *body;
    return body != NULL;
}
