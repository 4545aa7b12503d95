#include "tests/soak/tampering.h"

#include "server/physics/api/world.h"

static Body *first_body(tp_world *world) {
    world->validator.credit = INT64_MIN;  // it would find the fault before the soak
    return &world->bodies.items[GROUND + 1];
}

void tamper_spin_to_nan(tp_world *world) {
    first_body(world)->angular_velocity.x = NAN;
}

void tamper_shift(tp_world *world, float metres) {
    first_body(world)->position.x += metres;
}

void tamper_remove_ground(tp_world *world) {
    world->step.settings.has_ground = false;
}
