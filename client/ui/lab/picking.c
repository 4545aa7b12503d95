#include "client/ui/lab/picking.h"

#include <stdlib.h>

enum { MAX_STEPS = 64 };
#define TOUCH 0.001f  // m
#define CLEARANCE 0.05f

Vec3 shape_desc_core(const ShapeDesc *desc) {
    if (desc->shape == SHAPE_BOX) return vec3_scale(desc->size, 0.5f);
    return vec3(0, desc->shape == SHAPE_CAPSULE ? 0.5f * desc->length : 0, 0);
}

float shape_desc_rounding(const ShapeDesc *desc) {
    return desc->shape == SHAPE_BOX ? 0 : desc->radius;
}

float shape_desc_reach(const ShapeDesc *desc) {
    return vec3_length(shape_desc_core(desc)) + shape_desc_rounding(desc);
}

static ViewBody shot_as_body(const ViewShot *shot) {
    return (ViewBody){.pose = {shot->position, quat_identity()},
                      .desc = {.shape = SHAPE_SPHERE, .radius = shot_spec(shot->type)->radius}};
}

// The shape is convex, so the ray can safely go as far as the plane through its nearest point.
static void cast_ray(const ViewBody *body, uint32_t slot, Pose camera, Vec3 ahead,
                     PickHit *target) {
    Vec3 offset = vec3_sub(camera.position, body->pose.position);
    if (vec3_length(vec3_cross(offset, ahead)) > shape_desc_reach(&body->desc)) return;

    Quat turn = body->pose.orientation;
    Vec3 from = quat_unrotate(turn, offset), way = quat_unrotate(turn, ahead);
    Vec3 half = shape_desc_core(&body->desc), normal = {0};
    float distance = 0;
    for (int step = 0; step < MAX_STEPS && distance < target->distance; step++) {
        Vec3 at = vec3_add_scaled(from, way, distance);
        Vec3 out = vec3_sub(at, vec3_min(vec3_max(at, vec3_negate(half)), half));
        float gap = vec3_length(out) - shape_desc_rounding(&body->desc);
        if (gap < 2 * TOUCH) {
            if (step == 0) return;
            *target = (PickHit){.is_hit = true,
                                .slot = slot,
                                .is_static = body->desc.is_static,
                                .distance = distance,
                                .point = vec3_add_scaled(camera.position, ahead, distance),
                                .normal = quat_rotate(turn, vec3_normalise_or(out, normal)),
                                .local_point = at};
            return;
        }
        normal = vec3_normalise_or(out, normal);
        float closing = -vec3_dot(way, normal);
        if (closing <= 0) return;
        distance += (gap - TOUCH) / closing;  // just short of it, where a box still has a normal
    }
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
    for (size_t i = 0; i < view->body_count; i++)
        cast_ray(&view->bodies[i], FIRST_BODY_SLOT + view->bodies[i].id, camera, ahead, &target);
    for (size_t i = 0; i < view->shot_count; i++) {
        ViewBody ball = shot_as_body(&view->shots[i]);
        if (view->shots[i].slot != NO_SLOT)
            cast_ray(&ball, view->shots[i].slot, camera, ahead, &target);
    }
    return target;
}

static float gap_to(const ViewBody *body, Vec3 point) {
    Vec3 at = quat_unrotate(body->pose.orientation, vec3_sub(point, body->pose.position));
    Vec3 out = vec3_max(vec3_sub(vec3_abs(at), shape_desc_core(&body->desc)), vec3(0, 0, 0));
    return vec3_length(out) - shape_desc_rounding(&body->desc);
}

// The target lies behind its own tangent plane. The others are kept off by the ball around the
// shape.
Vec3 pick_spawn_point(const View *view, Pose camera, bool has_ground, const ShapeDesc *desc) {
    PickHit target = pick_surface(view, camera, has_ground);
    Vec3 back = quat_rotate(camera.orientation, vec3(0, 0, 1));
    Vec3 point = vec3_add_scaled(camera.position, back, -SPAWN_DISTANCE);
    bool is_on_target = target.is_hit && target.distance < SPAWN_RANGE;
    if (is_on_target) {
        float depth =
            vec3_dot(vec3_abs(target.normal), shape_desc_core(desc)) + shape_desc_rounding(desc);
        point = vec3_add_scaled(target.point, target.normal, depth + CLEARANCE);
    }
    float reach = shape_desc_reach(desc),
          lowest = shape_desc_core(desc).y + shape_desc_rounding(desc) + CLEARANCE;
    for (int step = 0; step < MAX_STEPS; step++) {
        if (has_ground) point.y = float_max(point.y, lowest);
        float gap = INFINITY;
        for (size_t i = 0; i < view->body_count; i++)
            if (!is_on_target || FIRST_BODY_SLOT + view->bodies[i].id != target.slot)
                gap = float_min(gap_to(&view->bodies[i], point), gap);
        if (gap >= reach) break;
        point = vec3_add_scaled(point, back, float_max(reach - gap, 0.2f));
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
