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
                    .sliding_drag = look->shape == SHAPE_SPHERE ? 0.125f : 1,
                    .floor = world->has_ground ? nearest : NO_FLOOR,
                    .horizon = 1.5f,
                    .reach = reach};
}

Traits traits_of_shot(ShotType type, const WorldInfo *world) {
    const ShotSpec *spec = shot_spec(type);
    float drag = 0.5f * (1 - spec->linear_damping) / spec->linear_damping;
    return (Traits){.acceleration = spec->acceleration,
                    .flying_drag = drag,
                    .sliding_drag = 0.125f,
                    .floor = world->has_ground ? spec->radius : NO_FLOOR,
                    .horizon = 5,
                    .reach = 0.5f};
}

Traits traits_of_player(void) {
    return (Traits){.sliding_drag = 0.25f, .floor = NO_FLOOR, .horizon = 1, .reach = 0.5f};
}
