// The work of a jam is bounded. The linker sends the solver's impacts through here to be counted.
#include "server/physics/solver/impact_solver.h"
#include "server/physics/tunables.h"
#include "tests/server/physics/rig.h"

static float work_done;  // in this step

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(impact_solver_run) __real_impact_solver_run, __wrap_impact_solver_run;

float __wrap_impact_solver_run(ImpactSolver *solver, const Batch *batch, uint32_t edge, float when,
                               float work, float work_per_claim) {
    float done = __real_impact_solver_run(solver, batch, edge, when, work, work_per_claim);
    work_done += done;
    return done;
}
// NOLINTEND(bugprone-reserved-identifier)

/// Returns the most work of any step.
static float step_within_budget(Rig *rig, int steps) {
    double start = rig_energy(rig);
    float most = 0;
    for (int tick = 0; tick < steps; tick++) {
        work_done = 0;
        rig_step(rig, 1);
        most = float_max(most, work_done);
        assert_at_most(work_done, (1 + RESERVE_SHARE) * IMPACT_BUDGET);
        assert_at_most(rig_energy(rig), 1.001 * start);
    }
    return most;
}

/// A shell drives planks of 50 g into the ground.
static void a_pinch_keeps_to_the_budget_and_makes_no_energy(Rig *rig) {
    float most = 0;
    while (rig_next(rig)) {
        int courses = (int)choose(rig, "courses", 2, 5, 12);
        choose_below(rig, "trial", 8);
        rig_begin(rig, earth());
        for (int i = 0; i < 2 * courses; i++) {
            int course = i / 2;
            Quat turn = cube_turn(course % 2 + 2 * (i % 2));
            rig_add(rig, tp_box(3, 0.3f, 0.4f),
                    quat_rotate(turn, vec3(0, 0.15f + 0.3f * (float)course, 0.25f)), turn,
                    .mass = 0.05f, .friction = ROUGH);
        }
        Vec3 way = vec3_add(random_point(&rig->random, 0.3f), vec3(0, -1, 0));
        rig_add(rig, tp_sphere(0.4f), vec3_add_scaled(vec3(0, 0.3f * (float)courses, 0), way, -2),
                .velocity = vec3_scale(way, 50), .mass = 200, .friction = ROUGH,
                .restitution = 0.1f);
        most = float_max(most, step_within_budget(rig, SECOND / 2));
    }
    assert_at_least(most, 0.1f * IMPACT_BUDGET);  // or these were no jams
}

static void a_shell_in_a_block_of_bouncy_balls_keeps_to_the_budget_or_is_counted(Rig *rig) {
    while (rig_next(rig)) {
        int side = (int)choose(rig, "side", 1, 3, 7, 13);
        rig_begin(rig, space());
        for (int i = 0; i < side * side * side; i++) {
            int x = i % side, y = i / side % side, z = i / (side * side);
            rig_add(rig, tp_sphere(0.25f), vec3_scale(vec3((float)x, (float)y, (float)z), 0.5f),
                    .friction = ROUGH, .restitution = 0.8f);
        }
        float middle = 0.25f * (float)(side - 1);
        rig_add(rig, tp_sphere(0.4f), {-1, middle + 0.1f, middle + 0.05f}, .velocity = {50, 0, 0},
                .mass = 200, .friction = ROUGH);
        assert_at_least(step_within_budget(rig, SECOND / 4), 1);
        uint64_t unfinished = tp_world_counter(rig->world, TP_BOUNCES_LOST)
                              + tp_world_counter(rig->world, TP_IMPACTS_UNFINISHED);
        if (side == 1) assert_int_equal(unfinished, 0);
        if (side == 13) assert_at_least(unfinished, 1);
    }
}

/// Most of what a shell sets off is slight, and must not use up the work before the hard knocks.
static void shells_in_a_pit_of_light_balls_lose_few_bounces(Rig *rig) {
    enum { SIDE = 11, LAYERS = 5, TRIALS = 4 };
    uint64_t lost = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        rig_begin(rig, earth());
        rig_add_room(rig, 0.61f * SIDE, 1, ROUGH);
        for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
            int x = i % SIDE - SIDE / 2, z = i / SIDE % SIDE - SIDE / 2, y = i / (SIDE * SIDE);
            Vec3 at = vec3(0.6f * (float)x, 0.3f + 0.6f * (float)y, 0.6f * (float)z);
            rig_add(rig, tp_sphere(0.29f), vec3_add(at, random_point(&rig->random, 0.005f)),
                    .mass = 0.005f, .friction = ROUGH, .restitution = 0.4f);
        }
        rig_step(rig, SECOND);
        lost -= tp_world_counter(rig->world, TP_BOUNCES_LOST);
        rig_add(rig, tp_sphere(0.2f), {-2.5f, 3.1f, 0.1f * (float)trial}, .velocity = {40, -20, 3},
                .mass = 200, .friction = ROUGH);
        rig_step(rig, SECOND / 6);
        lost += tp_world_counter(rig->world, TP_BOUNCES_LOST);
    }
    assert_at_most(lost, 50 * TRIALS);
}

static uint64_t count_of(const Rig *rig, tp_counter counter) {
    return tp_world_counter(rig->world, counter);
}

/// A dead cube as heavy as the whole row leaves it all at half of its speed.
static void a_long_row_is_shunted_as_one_or_is_counted(Rig *rig) {
    while (rig_next(rig)) {
        int count = (int)choose(rig, "cubes", 10, 70, 100, 400);
        float speed = choose(rig, "speed", 0.5f, 5), worst = 0;
        rig_begin(rig, space());
        tp_shape cube = tp_box(0.25f, 0.25f, 0.25f);
        rig_add(rig, cube, {-0.26f, 0, 0}, .velocity = {speed, 0, 0}, .mass = (float)count);
        tp_body row[400];
        for (int i = 0; i < count; i++) row[i] = rig_add(rig, cube, {0.25f * (float)i, 0, 0});
        rig_step(rig, SECOND / 2);
        for (int i = 0; i < count; i++)
            worst = float_max(worst, fabsf(velocity_of(rig, row[i]).x / (0.5f * speed) - 1));
        assert_int_equal(count_of(rig, TP_IMPACTS_UNFINISHED) > 0, worst > 0.05f);
        if (count <= 70) assert_at_most(worst, 0.01);
    }
}

static void boxes_that_fall_into_a_heap_leave_no_impact_unfinished(Rig *rig) {
    rig_begin(rig, earth());
    for (int i = 0; i < 250; i++) {
        int x = i % 5, z = i / 5 % 5, y = i / 25;
        rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {(float)x, 1 + (float)y, (float)z},
                random_orientation(&rig->random), .friction = ROUGH);
    }
    rig_step(rig, 4 * SECOND);
    assert_int_equal(count_of(rig, TP_BOUNCES_LOST), 0);
    assert_at_most(count_of(rig, TP_IMPACTS_UNFINISHED), 5);
}

static void an_overlap_is_counted_in_each_step_that_begins_over_5_mm_deep(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        tp_body ball = rig_add(rig, tp_sphere(0.5f),
                               {0, 0.5f - choose(rig, "depth", 0, 0.004f, 0.02f, 0.3f), 0});
        uint64_t deep_steps = 0;
        for (int tick = 0; tick < SECOND; tick++) {
            deep_steps += position_of(rig, ball).y < 0.495f;
            rig_step(rig, 1);
        }
        assert_int_equal(count_of(rig, TP_DEEP_OVERLAPS), deep_steps);
        assert_at_most(deep_steps, 0.5 * SECOND);
    }
}

/// A light ball leaves at nearly twice the heavy one's speed.
static void a_body_that_is_held_to_the_top_speed_is_counted_once(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 400, 900);
        rig_begin(rig, space());
        rig_add(rig, tp_sphere(0.1f), {-1, 0, 0}, .velocity = {speed, 0, 0}, .mass = 1000,
                .restitution = 1);
        rig_add(rig, tp_sphere(0.1f), ZERO);
        rig_step(rig, 3);
        assert_int_equal(count_of(rig, TP_SPEEDS_LIMITED), 2 * speed > TP_MAX_SPEED);
    }
}

static void a_brick_lies_still_when_a_great_weight_leaves_it(Rig *rig) {
    while (rig_next(rig)) {
        int bricks = (int)choose(rig, "bricks", 1, 2);
        float mass = choose(rig, "mass", 200, 3e3f, 3e4f), off = choose(rig, "off centre", 0, 0.3f);
        rig_begin(rig, earth());
        tp_body top = {0};
        for (int i = 0; i < bricks; i++)
            top = rig_add(rig, tp_box(1, 0.5f, 0.5f), {0, 0.25f + 0.5f * (float)i, 0},
                          .friction = ROUGH);
        tp_body weight = rig_add(rig, tp_sphere(0.4f), {off, 0.4f + 0.5f * (float)bricks, 0},
                                 .mass = mass, .friction = ROUGH);
        rig_step(rig, SECOND / 4);
        tp_world_remove_body(rig->world, weight);
        rig_step(rig, 1);
        assert_at_most(speed_of(rig, top), 0.25);
    }
}

/// As heavy a block touches the stack, so the island as a whole loses little of its weight.
static void a_stack_does_not_jump_when_one_of_two_weights_leaves(Rig *rig) {
    while (rig_next(rig)) {
        int bricks = (int)choose(rig, "bricks", 1, 3, 8);
        float mass = choose(rig, "mass", 200, 1000);
        rig_begin(rig, earth());
        tp_body top = {0};
        for (int i = 0; i < bricks; i++)
            top = rig_add(rig, tp_box(1, 0.25f, 1), {0, 0.125f + 0.25f * (float)i, 0}, .mass = 0.4f,
                          .friction = ROUGH);
        rig_add(rig, tp_box(1, 1, 1), {1.002f, 0.5f, 0}, .mass = mass, .friction = ROUGH);
        tp_body weight =
            rig_add(rig, tp_box(0.9f, 0.5f, 0.9f), {0, 0.25f + 0.25f * (float)bricks, 0},
                    .mass = mass, .friction = ROUGH);
        rig_step(rig, SECOND);
        tp_world_remove_body(rig->world, weight);
        rig_step(rig, 1);
        assert_at_most(speed_of(rig, top), 0.25);
    }
}

/// They turn by a radian or more in a step, and brush each other before they strike.
static void dominoes_that_a_shot_scatters_are_seldom_held_back(Rig *rig) {
    enum { TRIALS = 100, TICKS = 15 };
    uint64_t held_back = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        rig_begin(rig, space());
        for (int i = 0; i < 3; i++) {
            Vec3 off = random_point(&rig->random, 0.2f);
            rig_add(rig, tp_box(0.16f, 1.2f, 0.6f), {0.8f * (float)i, 2 * off.y, off.z},
                    .mass = 0.5f, .friction = ROUGH);
        }
        rig_add(rig, tp_sphere(0.4f), {random_between(&rig->random, -2, -1), 0, 0},
                .velocity = {40, 0, 0}, .mass = trial % 2 ? 200 : 1, .friction = ROUGH,
                .restitution = 0.1f);
        rig_step(rig, TICKS);
        held_back += count_of(rig, TP_MOVES_CUT_SHORT);
    }
    assert_at_most(held_back, TRIALS * 4 * TICKS / 8.0);  // an eighth of the moves
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_pinch_keeps_to_the_budget_and_makes_no_energy),
        rig_test(a_shell_in_a_block_of_bouncy_balls_keeps_to_the_budget_or_is_counted),
        rig_test(shells_in_a_pit_of_light_balls_lose_few_bounces),
        rig_test(an_overlap_is_counted_in_each_step_that_begins_over_5_mm_deep),
        rig_test(a_stack_does_not_jump_when_one_of_two_weights_leaves),
        rig_test(a_long_row_is_shunted_as_one_or_is_counted),
        rig_test(boxes_that_fall_into_a_heap_leave_no_impact_unfinished),
        rig_test(a_body_that_is_held_to_the_top_speed_is_counted_once),
        rig_test(a_brick_lies_still_when_a_great_weight_leaves_it),
        rig_test(dominoes_that_a_shot_scatters_are_seldom_held_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
