// Continuous collision alone, on moves that the solver and the late impacts might leave it.
#include "server/physics/api/world.h"
#include "tests/server/physics/rig.h"

/// Its new orientation starts with one end far under the ground, and its turn lifts that end faster
/// than its centre falls.
static void a_plate_that_a_late_impact_tilts_is_not_let_through_the_ground(Rig *rig) {
    while (rig_next(rig)) {
        const float tilt = choose(rig, "tilt", 0.1f, 0.2f, 0.4f), drop = 0.4f * tilt;
        const bool is_coin = choose_below(rig, "is a coin", 2);
        rig_begin(rig, earth());
        tp_body plate = rig_add(rig, is_coin ? tp_cylinder(0.5f, 0.02f) : tp_box(1, 0.02f, 1),
                                .at = {0, 0.01f, 0});
        tp_world *world = rig->world;
        tp_world_step(world);

        const BodyId id = bodies_find(&world->bodies, plate);
        Body *body = &world->bodies.items[id];
        continuous_reorient(&world->continuous, &world->bodies, id,
                            quat_mul(quat_from_axis_angle(Z_AXIS, tilt), body->orientation));
        body->translation = vec3(0, -drop, 0);
        body->rotation = vec3(0, 0, -tilt);
        body->path_length = tilt;
        body->move_fraction = 1;
        world->bodies.flags.items[id] |= BODY_FAST | BODY_DEFLECTED;
        continuous_run(&world->continuous, &world->step, &world->bodies, &world->pairs,
                       &world->broad_phase);
        assert_at_least(body->position.y - drop * body->move_fraction, 0.004);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_plate_that_a_late_impact_tilts_is_not_let_through_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
