// The ledger of machines: springs, motors, kinematic bodies and constant torques.

#include "server/scene/convert.h"
#include "tests/server/lab/measurement/fixture.h"

static const Interest LEDGER = {.shows = SHOW_LEDGER};

#define SPACE "'gravity': [0, 0, 0], 'ground': false, "
#define EARTH "'gravity': [0, -10, 0], 'ground': false, "
#define BALL "'shape': 'sphere', 'radius': 0.5, 'mass': 10"  // whose moment is 1 kg m^2
#define LIFT "'shape': 'box', 'size': [4, 1, 4], 'kinematic': true"

static const char LOADED_LIFT[] = "{" EARTH "'bodies': [{" LIFT ", 'velocity': [0, 2, 0]},"
                                  " {'shape': 'box', 'size': [1, 1, 1], 'mass': 10, 'position': "
                                  "[0, 1, 0], 'velocity': [0, 2, 0]}]}";

static double work_so_far(const ReadingsFixture *fixture) {
    double work = 0;
    for (uint64_t tick = 0; tick <= fixture->game.tick; tick++)
        work += (double)fixture_entry(fixture, tick)->work;
    return work;
}

/// Over one second, and to within `share` of it.
static void assert_work(const char *json, double expected, double share) {
    ReadingsFixture fixture;
    fixture_open(&fixture, json, LEDGER);
    fixture_stop_at(&fixture, 60);
    assert_near(work_so_far(&fixture), expected, share * fabs(expected));
    assert_no_energy_from_nothing(&fixture);
    fixture_close(&fixture);
}

static void a_motor_does_its_torque_times_its_angle(void **state) {
    (void)state;
    assert_work("{" SPACE "'bodies': [{" BALL "}], 'joints': [{'type': 'hinge', 'b': 0,"
                " 'anchor': [0, 0, 0], 'axis': [0, 0, 1], 'motor': {'speed': 99, 'limit': 4}}]}",
                4 * 2, 0.01);
}

static void so_does_a_constant_torque(void **state) {
    (void)state;
    assert_work("{" SPACE "'bodies': [{" BALL ", 'torque': [0, 4, 0]}]}", 4 * 2, 0.01);
}

static void a_lift_does_its_load_times_its_rise(void **state) {
    (void)state;
    assert_work(LOADED_LIFT, 100 * 2, 0.01);
}

static void so_does_a_crane_at_either_end_of_its_joint_and_going_down_takes_it_back(void **state) {
    (void)state;
#define CRANE(speed, ends)                                                                         \
    "{" EARTH "'bodies': [{" LIFT ", 'velocity': [0, " speed ", 0]}, {" BALL ","                   \
    " 'position': [0, -3, 0], 'velocity': [0, " speed ", 0]}], 'joints': [{'type': 'rod', " ends   \
    "}]}"
    assert_work(CRANE("2", "'a': 0, 'b': 1, 'anchor_a': [0, 0, 0], 'anchor_b': [0, -3, 0]"), 200,
                0.01);
    assert_work(CRANE("-2", "'a': 1, 'b': 0, 'anchor_b': [0, 0, 0], 'anchor_a': [0, -3, 0]"), -200,
                0.01);
}

static void a_belt_does_twice_the_energy_that_its_load_gains(void **state) {
    (void)state;
    assert_work("{" EARTH "'bodies': [{" LIFT ", 'velocity': [2, 0, 0]},"
                " {'shape': 'box', 'size': [1, 1, 1], 'mass': 10, 'position': [0, 1, 0]}]}",
                10 * 2 * 2,
                0.05);  // it slips for 20 steps, and friction is known only at the end of each
}

static void a_bat_does_the_energy_that_an_elastic_ball_leaves_with(void **state) {
    (void)state;
    assert_work("{" SPACE "'bodies': [{" LIFT ", 'velocity': [0, 5, 0]},"
                " {" BALL ", 'position': [0, 2.04, 0], 'restitution': 1}]}",
                0.5 * 10 * 10 * 10, 0.01);
}

static void a_lift_hides_no_energy_from_nowhere(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, LOADED_LIFT, LEDGER);
    fixture_run(&fixture, 30);
    tp_body_apply_impulse(fixture.game.world, fixture.game.entities.items[1].body,
                          (tp_vec3){0, 0.5f, 0},
                          vec3_to_physics(game_entity_state(&fixture.game, 1).pose.position));
    fixture_stop_at(&fixture, 31);
    // The lift does 3.3 J in a step.
    assert_near(fixture_entry(&fixture, 31)->unexplained_energy, 0.5 * 2, 0.05);
    assert_at_most(fixture_entry(&fixture, 31)->allowance, 0.5);
    fixture_close(&fixture);
}

#define SPRING(more)                                                                               \
    "{" SPACE "'bodies': [{" BALL ", 'position': [4, 0, 0]}], 'joints': [{'type': 'spring',"       \
    " 'b': 0, 'anchor_a': [0, 0, 0], 'anchor_b': [4, 0, 0], 'length': 3, 'stiffness': 90" more     \
    "}]}"

static void a_spring_trades_its_energy_for_speed(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, SPRING(""), LEDGER);
    fixture_stop_at(&fixture, 200);
    for (uint64_t tick = 0; tick <= 200; tick++) {
        double stretch = cos(3.0 * (double)tick / 60);
        assert_near(fixture_entry(&fixture, tick)->spring_energy, 45 * stretch * stretch, 0.5);
    }
    assert_no_energy_from_nothing(&fixture);
    fixture_close(&fixture);
}

static void a_spring_that_breaks_or_loses_its_body_takes_its_energy_with_it(void **state) {
    (void)state;
    for (int breaks = 0; breaks < 2; breaks++) {
        ReadingsFixture fixture;
        fixture_open(&fixture, breaks ? SPRING(", 'break_force': 80") : SPRING(""), LEDGER);
        if (!breaks) game_apply(&fixture.game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
        fixture_stop_at(&fixture, 3);
        assert_true(fixture_entry(&fixture, 3)->spring_energy == 0);
        for (uint64_t tick = 0; tick <= 3; tick++)
            assert_near(fixture_entry(&fixture, tick)->unexplained_energy, 0, 0.05);
        fixture_close(&fixture);
    }
}

static void a_stiff_spring_and_a_stalled_motor_have_no_unexplained_energy(void **state) {
    (void)state;
    const char *const scenes[] = {
        "{" SPACE "'bodies': [{" BALL
        "}], 'joints': [{'type': 'hinge', 'b': 0, 'anchor': [1, 0, 0],"
        " 'axis': [0, 0, 1], 'stiffness': 5000, 'target': 1}]}",
        "{" SPACE "'bodies': [{" BALL
        "}], 'joints': [{'type': 'hinge', 'b': 0, 'anchor': [1, 0, 0],"
        " 'axis': [0, 0, 1], 'limits': [-1, 1], 'motor': {'speed': 20, 'limit': 500}}]}"};
    for (int i = 0; i < 2; i++) {
        ReadingsFixture fixture;
        fixture_open(&fixture, scenes[i], LEDGER);
        fixture_stop_at(&fixture, 200);
        assert_no_energy_from_nothing(&fixture);
        fixture_close(&fixture);
    }
}

/// A paddle that sweeps balls, a lift with a load, a crane, a mill, a servo and springs.
static const char WORKSHOP[] =
    "{'sleep': false, 'blast': {'radius': 3, 'impulse': 20}, 'bodies': ["
    "{'shape': 'box', 'size': [5, 1, 0.3], 'position': [0, 0.55, 0], 'kinematic': true,"
    " 'angular_velocity': [0, 3, 0], 'restitution': 0.6},"
    "{'shape': 'box', 'size': [3, 0.2, 3], 'kinematic': true,"
    " 'path': {'points': [[6, 0.1, 0], [6, 3, 1]], 'speed': 3, 'wait': 0.3}},"
    "{'shape': 'box', 'size': [1, 1, 1], 'position': [6, 0.7, 0], 'mass': 30},"
    "{" BALL ", 'position': [1.5, 0.5, -1]}, {" BALL ", 'position': [-1, 3, 0.2]},"
    "{'shape': 'box', 'size': [3, 0.3, 0.3], 'position': [-6, 5, 0], 'kinematic': true,"
    " 'angular_velocity': [0, 1, 2]},"
    "{" BALL ", 'position': [-4.5, 3, 0]}, {" BALL ", 'position': [-7.5, 4, 0]},"
    "{'shape': 'box', 'size': [3, 0.3, 1], 'position': [0, 6, 0], 'mass': 8},"
    "{'shape': 'box', 'size': [1, 1, 1], 'position': [3, 5, 0], 'mass': 5},"
    "{'shape': 'box', 'size': [1, 1, 2], 'position': [0, 0.5, 6], 'torque': [12, 3, 0],"
    " 'force': [0, -20, 0]}], 'joints': ["
    "{'type': 'rope', 'a': 5, 'b': 6, 'anchor_a': [-4.5, 5, 0], 'anchor_b': [-4.5, 3.5, 0]},"
    "{'type': 'spring', 'a': 7, 'b': 5, 'anchor_a': [-7.5, 4.2, 0], 'anchor_b': [-7.5, 5, 0],"
    " 'stiffness': 300},"
    "{'type': 'hinge', 'b': 8, 'anchor': [0.5, 6, 0], 'axis': [0, 0, 1],"
    " 'motor': {'speed': 5, 'limit': 300}},"
    "{'type': 'slider', 'b': 9, 'anchor': [3, 5, 0], 'axis': [0, 1, 0], 'target': 2,"
    " 'servo': {'speed': 1, 'limit': 400}}]}";

static void machines_under_fire_have_no_unexplained_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Game game = load_game(WORKSHOP);
        Audit audit = {0};
        Random random = {seed};
        audit_start(&audit, &game);
        for (uint32_t tick = 0; tick < 600; tick++) {
            EntityId target = random_below(&random, game.body_count);
            if (tick % 15 == 14 && game_has_body(&game, target)) {
                Vec3 from = vec3_add(game_entity_state(&game, target).pose.position,
                                     vec3(random_between(&random, -1, 1), 0.2f, 4));
                game_apply(&game, &(GameCommand){GAME_COMMAND_FIRE,
                                                 .fire = {(ShotType)random_below(&random, 4),
                                                          0,
                                                          tick,
                                                          {from, quat_identity()}}});
            }
            game_step(&game, NULL);
            audit_step(&audit, &game);
            if (!(audit.gain <= audit.allowance))
                fail_msg("seed %d, tick %u: %g J against %g", (int)seed, tick, audit.gain,
                         audit.allowance);
        }
        audit_free(&audit);
        game_destroy(&game);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_motor_does_its_torque_times_its_angle),
        cmocka_unit_test(so_does_a_constant_torque),
        cmocka_unit_test(a_lift_does_its_load_times_its_rise),
        cmocka_unit_test(so_does_a_crane_at_either_end_of_its_joint_and_going_down_takes_it_back),
        cmocka_unit_test(a_belt_does_twice_the_energy_that_its_load_gains),
        cmocka_unit_test(a_bat_does_the_energy_that_an_elastic_ball_leaves_with),
        cmocka_unit_test(a_lift_hides_no_energy_from_nowhere),
        cmocka_unit_test(a_spring_trades_its_energy_for_speed),
        cmocka_unit_test(a_spring_that_breaks_or_loses_its_body_takes_its_energy_with_it),
        cmocka_unit_test(a_stiff_spring_and_a_stalled_motor_have_no_unexplained_energy),
        cmocka_unit_test(machines_under_fire_have_no_unexplained_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
