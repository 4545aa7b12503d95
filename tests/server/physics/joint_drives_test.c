// Motors, servos, friction and springs on hinges and sliders, and their energy.

#include "tests/server/physics/joint_rig.h"

static void a_motor_speeds_up_at_its_limit_and_then_holds_its_speed(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float speed = choose(rig, "speed", 3, -40), inertia = wheel_inertia(kind);
        tp_world_def world = choose_rate(rig, space());
        world.iterations = (int)choose(rig, "iterations", 8, 1);
        rig_begin(rig, world);
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){speed, inertia * fabsf(speed), false};
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 0.5f);
        tp_joint_state state = joint_state(rig, joint);
        assert_near(state.speed, speed / 2, 2e-3f * fabsf(speed));
        assert_near(state.force.z + state.torque.z, inertia * speed, 2e-3f * def.motor.limit);
        rig_wait(rig, 1);
        float energy = inertia * speed * speed / 2;
        assert_near(joint_state(rig, joint).speed, speed, 1e-3f * fabsf(speed));
        assert_near(tp_world_totals(rig->world).motor_work, energy, 0.005f * energy);
    }
}

static void a_motor_in_space_turns_its_mount_the_other_way(Rig *rig) {
    rig_begin(rig, space());
    tp_joint_def def = rig_add_wheel(rig, TP_JOINT_HINGE, 0);
    def.a = rig_add(rig, tp_sphere(0.5f), {0, 0, 2}, .mass = 3 * WHEEL_MASS);
    def.motor = (tp_motor){8, INFINITY, false};
    rig_join(rig, def);
    rig_wait(rig, 1);
    assert_vec3_near(spin_of(rig, def.a), vec3(0, 0, -2), 0.005);
    assert_vec3_near(spin_of(rig, def.b), vec3(0, 0, 6), 0.005);
    assert_near(tp_world_totals(rig->world).motor_work, 24, 0.1);
}

static void a_lift_raises_what_it_can_and_its_work_is_the_energy_gained(Rig *rig) {
    while (rig_next(rig)) {
        float strength = choose(rig, "strength in weights", 0.5f, 3), weight = 110 * G;
        rig_begin(rig, choose_rate(rig, air()));
        tp_body floor = rig_add(rig, tp_box(2, 0.2f, 2), ZERO, .mass = 10, .friction = ROUGH);
        tp_body load =
            rig_add(rig, tp_box(1, 1, 1), {0.3f, 0.6f, 0}, .mass = 100, .friction = ROUGH);
        tp_joint_def def = tp_slider(WORLD, floor, ORIGIN, to_tp(Y_AXIS));
        def.motor = (tp_motor){1, strength * weight, false};
        tp_joint joint = rig_join(rig, def);
        double start = rig_ledger(rig);
        rig_wait(rig, 2);
        assert_near(velocity_of(rig, load).y, strength > 1 ? 1 : -G, 0.02);
        assert_near(joint_state(rig, joint).force.y, float_min(strength, 1) * weight, 5);
        assert_near(rig_ledger(rig), start, 0.01 * fabs(tp_world_totals(rig->world).motor_work));
    }
}

static void a_motor_of_any_strength_stalls_at_a_limit(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float strength = choose(rig, "strength", 100, 1e5f, 1e9f, INFINITY);
        rig_begin(rig, space());
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){2, strength, false};
        def.high = 1;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 3);
        assert_near(joint_state(rig, joint).position, 1, 2e-3);
        assert_near(joint_state(rig, joint).speed, 0, 0.01);
        assert_near(tp_world_totals(rig->world).motor_work, 2 * wheel_inertia(kind),
                    2 * wheel_inertia(kind) + 0.01f * float_min(strength, 1e5f));
    }
}

static void a_servo_goes_to_its_target_at_its_speed_and_holds_a_load(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float target = choose(rig, "target", 8, -4.5f);
        rig_begin(rig, choose_rate(rig, space()));
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){4, 4000, true};
        def.target = target;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_near(joint_state(rig, joint).position, copysignf(4, target), 0.03);
        for (int tick = 0; tick < 2 * rig_rate(rig); tick++) {
            tp_body_apply_force(rig->world, def.b, XYZ(0, 0, 900), to_tp(position_of(rig, def.b)));
            tp_body_apply_torque(rig->world, def.b, XYZ(0, 0, 900));
            rig_step(rig, 1);
            assert_at_most(fabsf(joint_state(rig, joint).position), fabsf(target) + 2e-3f);
        }
        assert_near(joint_state(rig, joint).position, target, 1e-3);
    }
}

static void a_weak_servo_comes_to_rest_at_its_target(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        rig_begin(rig, space());
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.motor = (tp_motor){2, 2 * wheel_inertia(kind), true};
        def.target = 1;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 15);
        assert_near(joint_state(rig, joint).position, 1, 1e-3);
    }
}

static void friction_stops_a_joint_in_its_distance(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float speed = choose(rig, "speed", 4, -4);
        rig_begin(rig, choose_rate(rig, space()));
        tp_joint_def def = rig_add_wheel(rig, kind, speed);
        def.friction = 2 * wheel_inertia(kind);
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_near(joint_state(rig, joint).speed, speed / 2, 0.005);
        rig_wait(rig, 2);
        assert_near(joint_state(rig, joint).position, speed, 0.015);
        assert_near(joint_state(rig, joint).speed, 0, 1e-5);
    }
}

static void friction_holds_a_lesser_load_without_creep(Rig *rig) {
    rig_begin(rig, air());
    tp_body arm = rig_add(rig, tp_box(2, 0.1f, 0.1f), X_AXIS);
    tp_joint_def def = tp_hinge(WORLD, arm, ORIGIN, to_tp(Z_AXIS));
    def.friction = 1.02f * G;
    tp_joint joint = rig_join(rig, def);
    rig_wait(rig, 10);
    assert_near(joint_state(rig, joint).position, 0, 1e-4);
}

static void a_sprung_joint_rings_down_to_its_target(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float target = choose(rig, "target", 0.5f, -9), decay = choose(rig, "decay", 0, 0.7f);
        rig_begin(rig, choose_rate(rig, space()));
        tp_joint_def def = rig_add_wheel(rig, kind, 0);
        def.stiffness = 25 * wheel_inertia(kind);
        def.damping = 2 * decay * wheel_inertia(kind);
        def.target = target;
        tp_joint joint = rig_join(rig, def);
        float energy = def.stiffness * target * target / 2, w = sqrtf(25 - decay * decay);
        assert_near(tp_world_totals(rig->world).spring_energy, energy, 1e-5f * energy);
        rig_wait(rig, 3);
        float left = expf(-3 * decay) * (cosf(3 * w) + decay / w * sinf(3 * w));
        assert_near(joint_state(rig, joint).position, target * (1 - left), 0.015f * fabsf(target));
        if (decay == 0) assert_near(rig_ledger(rig), energy, 0.02f * energy);
    }
}

static void tuning_takes_effect_at_once_and_the_ledger_counts_it(Rig *rig) {
    rig_begin(rig, space());
    tp_joint_def def = rig_add_wheel(rig, TP_JOINT_SLIDER, 0);
    tp_joint joint = rig_join(rig, def);
    def.stiffness = 40;
    def.target = 2;
    assert_true(tp_joint_tune(rig->world, joint, &def));
    assert_near(tp_world_totals(rig->world).motor_work, 80, 1e-3);
    rig_wait(rig, 0.5f);
    assert_near(joint_state(rig, joint).position, 2 - 2 * cosf(1), 0.01);

    def.stiffness = 0;
    def.motor = (tp_motor){-1, 1e4f, false};
    assert_true(tp_joint_tune(rig->world, joint, &def));
    rig_step(rig, 1);
    assert_near(joint_state(rig, joint).speed, -1, 1e-3);
    assert_near(rig_ledger(rig), 0, 0.5);

    def.motor.limit = 0;
    def.stiffness = 40;
    assert_true(tp_joint_tune(rig->world, joint, &def));
    assert_true(tp_world_remove_joint(rig->world, joint));
    assert_near(tp_world_totals(rig->world).spring_energy, 0, 0);
    assert_near(rig_ledger(rig), 0, 0.5);
}

static void a_winch_raises_a_load_by_shortening_its_rope(Rig *rig) {
    rig_begin(rig, air());
    tp_body load = rig_add(rig, tp_sphere(0.2f), {0, -3, 0}, .mass = 100);
    tp_joint_def def = tp_rope(WORLD, load, ORIGIN, XYZ(0, -3, 0));
    tp_joint rope = rig_join(rig, def);
    for (int tick = 1; tick <= 2 * SECOND; tick++) {
        def.length = 3 - 0.5f * TICK * (float)tick;
        assert_true(tp_joint_tune(rig->world, rope, &def));
        rig_step(rig, 1);
    }
    rig_wait(rig, 0.5f);
    assert_near(position_of(rig, load).y, -2, 1e-3);
}

static void a_motor_does_not_press_a_body_into_the_ground(Rig *rig) {
    while (rig_next(rig)) {
        float strength = choose(rig, "strength", 100, 1e3f, 1e4f, 1e5f);
        rig_begin(rig, earth());
        tp_body box =
            rig_add(rig, tp_box(1, 1, 1), {0, 0.6f, 0}, .mass = choose(rig, "mass", 1, 20));
        tp_joint_def def = tp_slider(WORLD, box, XYZ(0, 0.6f, 0), to_tp(Y_AXIS));
        def.motor = (tp_motor){-1, strength, false};
        rig_join(rig, def);
        rig_wait(rig, 2);
        assert_near(position_of(rig, box).y, 0.5, 5e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_motor_speeds_up_at_its_limit_and_then_holds_its_speed),
        rig_test(a_motor_in_space_turns_its_mount_the_other_way),
        rig_test(a_lift_raises_what_it_can_and_its_work_is_the_energy_gained),
        rig_test(a_motor_of_any_strength_stalls_at_a_limit),
        rig_test(a_servo_goes_to_its_target_at_its_speed_and_holds_a_load),
        rig_test(a_weak_servo_comes_to_rest_at_its_target),
        rig_test(friction_stops_a_joint_in_its_distance),
        rig_test(friction_holds_a_lesser_load_without_creep),
        rig_test(a_sprung_joint_rings_down_to_its_target),
        rig_test(tuning_takes_effect_at_once_and_the_ledger_counts_it),
        rig_test(a_winch_raises_a_load_by_shortening_its_rope),
        rig_test(a_motor_does_not_press_a_body_into_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
