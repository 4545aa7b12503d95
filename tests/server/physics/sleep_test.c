// Resting bodies sleep, and wake when they must.

#include "tests/server/physics/rig.h"

enum { STACK = 4 };

/// A stack of cubes on `support`, which is 1 m high. They are all asleep on return.
static tp_body begin_sleeping_stack(Rig *rig, Solid support, tp_body stack[STACK]) {
    rig_begin(rig, tp_world_def_default());
    support.at.y = 0.5f;
    support.friction = ROUGH;
    tp_body foot = rig_add_solid(rig, support);
    for (int i = 0; i < STACK; i++)
        stack[i] = rig_add(rig, tp_box(1, 1, 1), {0, 1.5f + (float)i, 0}, .friction = ROUGH);
    rig_step(rig, 2 * SECOND);
    for (int i = 0; i < STACK; i++) assert_false(is_awake(rig, stack[i]));
    return foot;
}

static Solid cube(void) {
    return (Solid){.shape = tp_box(1, 1, 1)};
}

static void a_sleeping_world_does_not_change_by_a_bit(Rig *rig) {
    tp_body stack[STACK];
    begin_sleeping_stack(rig, cube(), stack);
    uint64_t hash = tp_world_hash(rig->world);
    rig_step(rig, 60 * SECOND);
    assert_true(tp_world_hash(rig->world) == hash);
    assert_true(speed_of(rig, stack[0]) == 0);
}

static void a_stack_falls_freely_when_its_support_is_removed(Rig *rig) {
    while (rig_next(rig)) {
        Solid support = cube();
        support.fixed = choose_below(rig, "fixed", 2);
        tp_body stack[STACK], foot = begin_sleeping_stack(rig, support, stack);
        assert_true(tp_world_remove_body(rig->world, foot));
        // A new body that may take over the support's index must not take over its contacts.
        if (choose_below(rig, "add another", 2)) rig_add(rig, tp_box(1, 1, 1), {9, 0.5f, 0});
        rig_step(rig, 20);
        for (int i = 0; i < STACK; i++)
            assert_vec3_near(velocity_of(rig, stack[i]), vec3(0, -G / 3, 0), 0.05);
        rig_step(rig, 3 * SECOND);
        assert_near(position_of(rig, stack[STACK - 1]).y, STACK - 0.5, 0.01);
        assert_false(is_awake(rig, stack[0]));
    }
}

static void every_sleeper_on_a_fixed_floor_falls_when_it_is_removed(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body floor = rig_add(rig, tp_box(99, 1, 9), {30, 4.5f, 0}, .friction = ROUGH, .fixed = true),
            bodies[30];
    for (int i = 0; i < (int)COUNT_OF(bodies); i++)
        bodies[i] = rig_add(rig, shape_of_kind(i % SHAPE_KINDS, 0.5f), {2 * (float)i, 5.25f, 0},
                            lying(), .friction = ROUGH);
    rig_step(rig, 2 * SECOND);
    assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
    tp_world_remove_body(rig->world, floor);
    rig_step(rig, 2 * SECOND);
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_near(position_of(rig, bodies[i]).y, 0.25, 1e-3);
}

static void a_stack_falls_when_its_support_is_knocked_away(Rig *rig) {
    tp_body stack[STACK], foot = begin_sleeping_stack(rig, cube(), stack);
    rig_push(rig, foot, vec3(100, 0, 0), position_of(rig, foot));
    rig_step(rig, SECOND);
    assert_near(position_of(rig, stack[0]).y, 0.5, 0.1);
}

static void a_leaning_plank_falls_when_its_wall_is_removed(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body wall = rig_add(rig, tp_box(1, 8, 4), {-0.5f, 4, 0}, .fixed = true);
    tp_body plank = rig_add(rig, tp_box(0.1f, 2, 1), {0.35f, 0.975f, 0},
                            quat_from_axis_angle(Z_AXIS, 0.3f), .friction = ROUGH);
    rig_step(rig, 3 * SECOND);
    assert_false(is_awake(rig, plank));
    assert_at_least(position_of(rig, plank).y, 0.9);
    tp_world_remove_body(rig->world, wall);
    rig_step(rig, 3 * SECOND);
    assert_near(position_of(rig, plank).y, 0.05, 1e-3);
}

static void an_impulse_wakes_its_own_stack_and_no_other(Rig *rig) {
    tp_body stack[STACK];
    begin_sleeping_stack(rig, cube(), stack);
    tp_body other = rig_add(rig, tp_box(1, 1, 1), {3, 0.5f, 0});
    rig_step(rig, 2 * SECOND);
    rig_push(rig, stack[STACK - 1], vec3(0, 3, 0), position_of(rig, stack[STACK - 1]));
    rig_step(rig, 6);
    assert_near(velocity_of(rig, stack[STACK - 1]).y, 3 - G / 10, 0.02);
    assert_true(is_awake(rig, stack[0]));
    assert_false(is_awake(rig, other));
}

static void a_hit_moves_a_sleeping_stack_as_it_does_a_waking_one(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 5, 100);
        Vec3 velocities[2];
        for (int awake = 0; awake < 2; awake++) {
            tp_body stack[STACK];
            begin_sleeping_stack(rig, cube(), stack);
            if (awake) rig_push(rig, stack[0], ZERO, ZERO);
            rig_add(rig, tp_sphere(0.2f), {-0.7f - 3.5f * speed * TICK, 3.5f, 0},
                    .velocity = {speed, 0, 0});
            rig_step(rig, 6);
            velocities[awake] = velocity_of(rig, stack[2]);
        }
        assert_at_least(velocities[0].x, 0.2f * speed);
        assert_vec3_near(velocities[0], velocities[1], 0.01f * speed);
    }
}

static void a_body_that_is_struck_wakes_the_sleeper_in_its_way_in_the_same_step(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body near = rig_add(rig, tp_box(0.2f, 0.2f, 0.2f), {0, 0.1f, 0}),
            far = rig_add(rig, tp_box(0.2f, 0.2f, 0.2f), {1, 0.1f, 0});
    rig_step(rig, 2 * SECOND);
    rig_add(rig, tp_sphere(0.1f), {-0.5f, 0.1f, 0}, .velocity = {300, 0, 0});
    rig_step(rig, 4);
    assert_at_least(position_of(rig, far).x, position_of(rig, near).x);
    assert_at_least(velocity_of(rig, far).x, 95);
}

static void a_body_that_is_added_inside_a_sleeper_wakes_it(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body sleeper = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        rig_add(rig, tp_box(1, 1, 1), {0.8f, 0.5f, 0}, .mass = 100, .friction = ROUGH,
                .fixed = choose_below(rig, "fixed", 2));
        rig_step(rig, SECOND);
        assert_near(position_of(rig, sleeper).x, -0.2, 0.02);
    }
}

static void nothing_sleeps_where_the_world_or_a_body_forbids_it(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def world = earth();
        tp_body_def def = solid_def((Solid){.shape = tp_box(1, 1, 1), {0, 1.5f, 0}});
        world.sleep = choose_below(rig, "world may", 2);
        def.can_sleep = choose_below(rig, "body may", 2);
        rig_begin(rig, world);
        rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0});
        tp_body body = rig_add_def(rig, def);
        rig_step(rig, 3 * SECOND);
        assert_int_equal(is_awake(rig, body), !world.sleep || !def.can_sleep);
    }
}

static void a_slow_body_that_nothing_holds_does_not_sleep(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.sleep = true;
        float gravity = def.gravity.y = choose(rig, "gravity", 0, -1e-3f, -0.05f);
        rig_begin(rig, def);
        tp_body drifter = rig_add(rig, tp_box(1, 1, 1), ZERO, .velocity = {0, 0.01f, 0});
        tp_body turner = rig_add(rig, tp_box(1, 1, 1), {5, 0, 0}, .spin = {0, 0.005f, 0});
        rig_step(rig, 20 * SECOND);
        assert_near(position_of(rig, drifter).y, 0.2f + 200 * gravity, 0.01);
        assert_near(spin_of(rig, turner).y, 0.005, 1e-5);
    }
}

static void a_pole_that_starts_to_topple_slowly_does_not_sleep_on_the_way(Rig *rig) {
    while (rig_next(rig)) {
        float length = choose(rig, "length", 0.1f, 2, 20),
              lean = choose(rig, "lean", 0.003f, 0.02f);
        rig_begin(rig, tp_world_def_default());
        tp_body pole = rig_add(rig, tp_capsule(length / 10, length),
                               {0, length * (0.1f + 0.5f * cosf(lean)), 0},
                               quat_from_axis_angle(Z_AXIS, lean), .friction = ROUGH);
        rig_step(rig, 15 * SECOND);
        assert_near(position_of(rig, pole).y, length / 10, 0.01f * length);
    }
}

static void a_support_may_go_in_the_very_step_that_its_load_falls_asleep(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body shelf =
            rig_add(rig, tp_box(2, 0.2f, 2), {0, 2.9f, 0}, .fixed = choose_below(rig, "fixed", 2));
        tp_body load = rig_add(rig, tp_box(1, 1, 1), {0, 3.5f, 0});
        tp_body_state state = {.awake = true};
        for (int tick = 0; tick < 5 * SECOND && state.awake; tick++) {
            rig_step(rig, 1);
            assert_true(tp_body_get_state(rig->world, load, &state));
        }
        assert_false(state.awake);
        assert_true(tp_world_remove_body(rig->world, shelf));
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, load).y, 0.5, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_support_may_go_in_the_very_step_that_its_load_falls_asleep),
        rig_test(a_sleeping_world_does_not_change_by_a_bit),
        rig_test(a_stack_falls_freely_when_its_support_is_removed),
        rig_test(every_sleeper_on_a_fixed_floor_falls_when_it_is_removed),
        rig_test(a_stack_falls_when_its_support_is_knocked_away),
        rig_test(a_leaning_plank_falls_when_its_wall_is_removed),
        rig_test(an_impulse_wakes_its_own_stack_and_no_other),
        rig_test(a_hit_moves_a_sleeping_stack_as_it_does_a_waking_one),
        rig_test(a_body_that_is_struck_wakes_the_sleeper_in_its_way_in_the_same_step),
        rig_test(a_body_that_is_added_inside_a_sleeper_wakes_it),
        rig_test(nothing_sleeps_where_the_world_or_a_body_forbids_it),
        rig_test(a_slow_body_that_nothing_holds_does_not_sleep),
        rig_test(a_pole_that_starts_to_topple_slowly_does_not_sleep_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
