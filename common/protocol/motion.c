#include "common/protocol/motion.h"

#define NO_FLOOR (-1e9f)

/// The distances from the centre to the nearest and the farthest point of the surface.
static void measure(const Look *look, float *nearest, float *farthest) {
    if (look->shape == SHAPE_BOX) {
        *nearest = 0.5f * float_min(look->size.x, float_min(look->size.y, look->size.z));
        *farthest = 0.5f * vec3_length(look->size);
    } else {
        *nearest = look->radius;
        *farthest = look->radius + 0.5f * look->length;
    }
}

Traits traits_of_body(const Look *look, const WorldInfo *world) {
    float nearest, farthest, reach = 0.5f;
    measure(look, &nearest, &farthest);
    while (reach < 16 && 2 * reach <= farthest) reach *= 2;
    return (Traits){.acceleration = world->gravity,
                    .horizon = 1.5f,
                    .reach = reach,
                    .floor = world->has_ground ? nearest : NO_FLOOR,
                    .braking = look->shape == SHAPE_SPHERE ? 0.5f : 8};
}

Traits traits_of_shot(ShotType type, const WorldInfo *world) {
    const ShotSpec *spec = shot_spec(type);
    return (Traits){.acceleration = spec->acceleration,
                    .drag = 0.5f * (1 - spec->linear_damping) / spec->linear_damping,
                    .horizon = 5,
                    .reach = 0.5f,
                    .floor = world->has_ground ? spec->radius : NO_FLOOR,
                    .braking = 0.5f};
}

Traits traits_of_player(void) {
    return (Traits){.horizon = 1, .reach = 0.5f, .floor = NO_FLOOR, .braking = 0.5f};
}

static float time_to_land(const Motion *motion, const Traits *traits) {
    if (traits->floor == NO_FLOOR) return traits->horizon;
    float height = float_max(motion->pose.position.y - traits->floor, 0);
    float rise = motion->velocity.y, pull = -traits->acceleration.y;
    float squared = rise * rise + 2 * pull * height;
    if (rise >= 0) return pull > 0 ? (rise + sqrtf(squared)) / pull : traits->horizon;
    return squared >= 0 ? 2 * height / (sqrtf(squared) - rise) : traits->horizon;
}

void motion_plan(Motion *motion, const Traits *traits) {
    Vec3 velocity = motion->velocity;
    motion->flight = 0;
    if (motion->mode == MOTION_FLYING) {
        motion->flight = float_min(time_to_land(motion, traits), traits->horizon);
        velocity = vec3_scale(vec3(velocity.x, 0, velocity.z), LANDING_SHARE);
    }
    motion->slide = 0.05f + vec3_length(velocity) / traits->braking;
}
