// When machines sleep, and what wakes them; and joints to bodies that cannot be pushed.

#include "tests/server/physics/joint_rig.h"

static tp_world_def sleepy(void) {
    tp_world_def def = air();
    def.sleep = true;
    return def;
}

enum { LINKS = 6 };

/// A chain of unit links that hangs from the origin. Returns the joint at its top.
static tp_joint hang_chain(Rig *rig, tp_body hook, tp_body links[LINKS]) {
    tp_joint top = {0};
    for (int i = 0; i < LINKS; i++) {
        links[i] = rig_add(rig, tp_capsule(0.1f, 0.7f), {0, -0.5f - (float)i, 0});
        tp_joint joint =
            rig_join(rig, tp_ball(i ? links[i - 1] : hook, links[i], XYZ(0, -(float)i, 0)));
        if (i == 0) top = joint;
    }
    return top;
}

static void a_chain_sleeps_with_its_load_and_wakes_as_one(Rig *rig) {
    while (rig_next(rig)) {
        int cause = choose_below(rig, "cause", 6);
        rig_begin(rig, sleepy());
        tp_body links[LINKS], hook = rig_add(rig, tp_sphere(0.1f), ZERO, .fixed = cause != 5,
                                             .kinematic = cause == 5);
        tp_joint top = hang_chain(rig, hook, links);
        rig_wait(rig, 1);
        for (int i = 0; i < LINKS; i++) assert_false(is_awake(rig, links[i]));
        assert_near(joint_state(rig, top).force.y, LINKS * G, 0.1);

        tp_joint_def def = joint_def(rig, top);
        switch (cause) {
        case 0: rig_push(rig, links[LINKS - 1], X_AXIS, vec3(0, -LINKS, 0)); break;
        case 1: rig_add(rig, tp_sphere(0.1f), {-0.3f, -3.5f, 0}, .velocity = {30, 0, 0}); break;
        case 2: tp_joint_tune(rig->world, top, &def); break;
        case 3: tp_world_remove_joint(rig->world, top); break;
        case 4: rig_place(rig, hook, vec3(0.1f, 0, 0)); break;
        default: rig_drive(rig, hook, X_AXIS, ZERO);
        }
        rig_step(rig, 1);
        for (int i = 0; i < LINKS; i++) assert_true(is_awake(rig, links[i]));
        rig_wait(rig, 0.5f);
        assert_at_most(worst_error(rig, &top, 1), 1e-3);
    }
}

static void a_slow_motor_stays_awake(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float speed = choose(rig, "speed", 1e-3f, -0.02f);
        bool is_servo = choose_below(rig, "servo", 2);
        rig_begin(rig, sleepy());
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){speed, 100, is_servo};
        def.target = copysignf(1, speed);
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 10);
        assert_near(joint_state(rig, joint).position, 10 * speed, 0.1f * fabsf(speed));
    }
}

static void a_weak_motor_goes_on_speeding_up_a_heavy_wheel(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float acceleration = choose(rig, "acceleration", 0.05f, 0.005f);
        rig_begin(rig, sleepy());
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){2, acceleration * wheel_inertia(kind), false};
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 20);
        assert_near(joint_state(rig, joint).speed, 20 * acceleration, acceleration);
    }
}

static void a_motor_sleeps_when_it_stalls_or_arrives_and_wakes_when_tuned(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        bool is_servo = choose_below(rig, "servo", 2);
        rig_begin(rig, sleepy());
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){1, 1000, is_servo};
        *(is_servo ? &def.target : &def.high) = 1;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 3);
        assert_false(is_awake(rig, def.b));
        assert_near(joint_state(rig, joint).position, 1, 1e-3);
        def.target = def.high = 2;
        assert_true(tp_joint_tune(rig->world, joint, &def));
        rig_wait(rig, 2);
        assert_near(joint_state(rig, joint).position, 2, 1e-3);
    }
}

static void a_stalled_motor_goes_on_when_its_obstacle_is_removed(Rig *rig) {
    rig_begin(rig, sleepy());
    tp_body wall = rig_add(rig, tp_box(2, 2, 1), {0, 0, 2}, .fixed = true);
    tp_joint_def def = rig_add_wheel(rig, TP_JOINT_SLIDER, 0);
    def.motor = (tp_motor){1, 500, false};
    tp_joint joint = rig_join(rig, def);
    rig_wait(rig, 3);
    assert_near(joint_state(rig, joint).position, 1, 3e-3);
    tp_world_remove_body(rig->world, wall);
    rig_wait(rig, 1);
    assert_near(joint_state(rig, joint).position, 2, 0.04);
}

static void a_pendulum_does_not_sleep_at_the_end_of_its_swing(Rig *rig) {
    while (rig_next(rig)) {
        float length = choose(rig, "length", 1, 50), reach = choose(rig, "reach", 0.2f, 0.9f);
        rig_begin(rig, sleepy());
        Vec3 at = {reach, -sqrtf(length * length - reach * reach), 0};
        tp_body bob = rig_add(rig, tp_sphere(0.2f), at);
        rig_join(rig, tp_rod(WORLD, bob, ORIGIN, to_tp(at)));
        rig_wait(rig, 20);
        assert_true(is_awake(rig, bob));
    }
}

static void a_kinematic_body_carries_what_is_welded_to_it(Rig *rig) {
    while (rig_next(rig)) {
        float pace = choose(rig, "pace", 0.002f, 1, 5);
        bool is_first = choose_below(rig, "as the first body", 2);
        rig_begin(rig, choose_rate(rig, sleepy()));
        tp_body mover = rig_add(rig, tp_sphere(0.1f), ZERO, .kinematic = true);
        tp_body load = rig_add(rig, tp_box(1, 1, 1), {2, 0, 0}, .mass = 1000);
        rig_join(rig, tp_weld(is_first ? mover : load, is_first ? load : mover, XYZ(1, 0, 0)));
        rig_wait(rig, 1);
        rig_drive(rig, mover, vec3(0, pace, 0), vec3(0, pace, 0));
        rig_wait(rig, 2);
        assert_vec3_near(position_of(rig, load),
                         vec3(2 * cosf(2 * pace), 2 * pace, -2 * sinf(2 * pace)), 2e-3);
        assert_vec3_near(velocity_of(rig, mover), vec3(0, pace, 0), 0);
    }
}

static void a_joint_with_no_body_to_push_does_nothing(Rig *rig) {
    rig_begin(rig, sleepy());
    tp_body post = rig_add(rig, tp_sphere(0.1f), ZERO, .fixed = true);
    tp_body mover = rig_add(rig, tp_sphere(0.1f), ZERO, .velocity = X_AXIS, .kinematic = true);
    tp_joint_def def = tp_weld(post, mover, ORIGIN);
    def.break_force = 1;
    tp_joint joint = rig_join(rig, def);
    rig_wait(rig, 1);
    assert_vec3_near(position_of(rig, mover), X_AXIS, 1e-4);
    assert_near(joint_state(rig, joint).error, 1, 1e-4);
}

static void a_damped_spring_does_not_sleep_short_of_its_target(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float seconds = choose(rig, "time constant", 1, 10);
        tp_world_def world = air();
        world.sleep = true;
        rig_begin(rig, world);
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.damping = 10 * wheel_inertia(kind);
        def.stiffness = def.damping / seconds;
        def.target = 1;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 6 * seconds);
        assert_near(joint_state(rig, joint).position, 1, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_chain_sleeps_with_its_load_and_wakes_as_one),
        rig_test(a_slow_motor_stays_awake),
        rig_test(a_weak_motor_goes_on_speeding_up_a_heavy_wheel),
        rig_test(a_motor_sleeps_when_it_stalls_or_arrives_and_wakes_when_tuned),
        rig_test(a_stalled_motor_goes_on_when_its_obstacle_is_removed),
        rig_test(a_pendulum_does_not_sleep_at_the_end_of_its_swing),
        rig_test(a_kinematic_body_carries_what_is_welded_to_it),
        rig_test(a_joint_with_no_body_to_push_does_nothing),
        rig_test(a_damped_spring_does_not_sleep_short_of_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
