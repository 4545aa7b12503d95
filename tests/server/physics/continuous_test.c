// Continuous collision alone, on moves that the solver and the late impacts might leave it.
#include "server/physics/api/world.h"
#include "tests/server/physics/joint_rig.h"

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

/// The solver leaves it spinning about its length, and turned so that this lies along Z. Where it
/// is held, the same spin would be end over end, with many times the energy.
static void a_jointed_plank_that_is_held_back_gains_no_energy(Rig *rig) {
    rig_begin(rig, space());
    tp_body plank = rig_add(rig, tp_box(2, 0.1f, 0.2f), .at = {0, 0, 0});
    rig_join(rig, joint_of_kind(TP_JOINT_BALL, WORLD, plank, ZERO, ZERO));
    tp_world *world = rig->world;
    tp_world_step(world);

    const BodyId id = bodies_find(&world->bodies, plank);
    Body *body = &world->bodies.items[id];
    Quat *ends = world->islands.mechanisms.end_orientations.items;
    ends[id] = quat_mul(quat_from_axis_angle(Y_AXIS, PI / 2), body->orientation);
    body->angular_velocity = vec3(0, 0, 100);
    body->move_fraction = 0;
    pose_update_run(&world->pose_update, &world->step, &world->bodies, &world->broad_phase, ends);
    assert_near(rig_energy(rig), 0.5 * (0.1 * 0.1 + 0.2 * 0.2) / 12 * 100 * 100, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_plate_that_a_late_impact_tilts_is_not_let_through_the_ground),
        rig_test(a_jointed_plank_that_is_held_back_gains_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
