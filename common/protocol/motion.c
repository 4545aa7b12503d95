#include "common/protocol/motion.h"

/// The distances from the centre to the nearest and the farthest point of the surface. A shape with
/// data counts as its box, since an entry must be decoded before that data has come.
static void measure(const ShapeDesc *desc, float *nearest, float *farthest) {
    if (desc->shape == SHAPE_BOX || shape_kind_has_data(desc->shape)) {
        *nearest = 0.5f * float_min(desc->size.x, float_min(desc->size.y, desc->size.z));
        *farthest = 0.5f * vec3_length(desc->size);
    } else if (desc->shape == SHAPE_CYLINDER) {
        *nearest = float_min(desc->radius, 0.5f * desc->length);
        *farthest = vec3_length(vec3(desc->radius, 0.5f * desc->length, 0));
    } else {
        *nearest = desc->radius;
        *farthest = desc->radius + 0.5f * desc->length;
    }
}

/// From the squared edges of a box with about the same moments of inertia.
static Vec3 asymmetry_of(const ShapeDesc *desc) {
    Vec3 s = vec3_mul(desc->size, desc->size);
    if (desc->shape == SHAPE_SPHERE) return vec3(0, 0, 0);
    if (desc->shape == SHAPE_CAPSULE || desc->shape == SHAPE_CYLINDER) {
        float width = sqrtf(3) * desc->radius;
        float length = desc->length + (desc->shape == SHAPE_CAPSULE ? width : 0);
        s = vec3(width * width, length * length, width * width);
    }
    Vec3 moments = vec3(s.y + s.z, s.x + s.z, s.x + s.y);
    float middle =
        float_clamp(moments.x, float_min(moments.y, moments.z), float_max(moments.y, moments.z));
    return vec3(1 - moments.x / middle, 1 - moments.y / middle, 1 - moments.z / middle);
}

Traits traits_of_body(const ShapeDesc *desc, const WorldInfo *world) {
    float nearest, farthest, radius = 0.5f;
    measure(desc, &nearest, &farthest);
    // Terrain is wide, and its edges must be in place too.
    float widest = shape_kind_has_data(desc->shape) ? 256 : 16;
    while (radius < widest && 2 * radius <= farthest) radius *= 2;
    float braking = desc->shape == SHAPE_SPHERE ? 0.5f : BODY_BRAKING;
    return (Traits){.acceleration = world->gravity,
                    .horizon = BODY_HORIZON,
                    .radius = radius,
                    .floor = world->has_ground ? nearest : NO_FLOOR,
                    .braking = desc->coasts ? 0 : braking,
                    .asymmetry = desc->coasts ? vec3(0, 0, 0) : asymmetry_of(desc)};
}

Traits traits_of_shot(ShotType type, const WorldInfo *world) {
    ShotSpec spec = shot_tuned(&world->tunings, type);
    return (Traits){.acceleration = spec.acceleration,
                    .drag = 0.5f * (1 - spec.linear_damping) / spec.linear_damping,
                    .horizon = 5,
                    .radius = 0.5f,
                    .floor = world->has_ground ? spec.radius : NO_FLOOR,
                    .braking = 0.5f};
}

Traits traits_of_player(void) {
    return (Traits){.horizon = 1, .radius = 0.5f, .floor = NO_FLOOR, .braking = 0.5f};
}
