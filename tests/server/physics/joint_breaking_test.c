// Joints break under a steady load and under a blow, and only then.

#include "tests/server/physics/joint_rig.h"

static size_t broken_count(const Rig *rig) {
    size_t count;
    tp_world_broken_joints(rig->world, &count);
    return count;
}

static void a_joint_bears_a_weight_up_to_its_strength(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_below(rig, "joint kind", TP_JOINT_ROPE + 1);
        float strength = choose(rig, "strength in weights", 0.97f, 1.03f);
        rig_begin(rig, choose_rate(rig, air()));
        tp_body load = rig_add(rig, tp_sphere(0.2f), {0, -1, 0}, .mass = 50);
        tp_joint_def def = joint_of_kind(kind, WORLD, load, ZERO, vec3(0, -1, 0));
        def.break_force = strength * 50 * G;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_int_equal(tp_world_has_joint(rig->world, joint), strength > 1);
        assert_near(velocity_of(rig, load).y, strength > 1 ? 0 : -G, 0.4);
    }
}

static void a_joint_bears_a_moment_up_to_its_strength(Rig *rig) {
    while (rig_next(rig)) {
        int kind = (int)choose(rig, "joint kind", TP_JOINT_HINGE, TP_JOINT_SLIDER, TP_JOINT_WELD);
        float strength = choose(rig, "strength in moments", 0.97f, 1.03f);
        rig_begin(rig, choose_rate(rig, air()));
        tp_body beam = rig_add(rig, tp_box(0.2f, 0.2f, 4), {0, 0, 2}, .mass = 5);
        tp_joint_def def = joint_of_kind(kind, WORLD, beam, ZERO, ZERO);
        def.break_torque = strength * 10 * G;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_int_equal(tp_world_has_joint(rig->world, joint), strength > 1);
    }
}

static void a_break_is_reported_once_with_the_last_state(Rig *rig) {
    rig_begin(rig, air());
    tp_body bob = rig_add(rig, tp_sphere(0.1f), X_AXIS);
    tp_joint_def def = tp_rope(WORLD, bob, ORIGIN, XYZ(1, 0, 0));
    def.break_force = 1.5f * G;  // the tension is 3 g times the drop
    def.user_data = 77;
    tp_joint rope = rig_join(rig, def);
    for (int tick = 0; tick < SECOND && broken_count(rig) == 0; tick++) rig_step(rig, 1);

    size_t count;
    const tp_joint_state *broken = tp_world_broken_joints(rig->world, &count);
    assert_int_equal(count, 1);
    assert_memory_equal(&broken->joint, &rope, sizeof rope);
    assert_int_equal(broken->user_data, 77);
    assert_between(broken->anchor_b.y, -0.58, -0.5);
    assert_between(vec3_length(from_tp(broken->force)), 1.5f * G, 1.7f * G);
    assert_int_equal(tp_world_joint_count(rig->world), 0);
    rig_step(rig, 1);
    assert_int_equal(broken_count(rig), 0);
}

static void a_stretched_spring_breaks_and_takes_its_energy_away(Rig *rig) {
    rig_begin(rig, space());
    tp_body bob = rig_add(rig, tp_sphere(0.1f), X_AXIS, .velocity = {5, 0, 0});
    tp_joint_def def = tp_spring(WORLD, bob, ORIGIN, XYZ(1, 0, 0), 1);
    def.break_force = 3;
    rig_join(rig, def);
    rig_wait(rig, 1);
    assert_near(velocity_of(rig, bob).x, 4, 0.1);
    assert_near(rig_ledger(rig), 12.5, 0.15);
}

static void only_the_weakest_link_of_a_chain_breaks(Rig *rig) {
    enum { LINKS = 12, WEAKEST = 7 };
    rig_begin(rig, air());
    tp_joint joints[LINKS];
    tp_body last = WORLD;
    for (int i = 0; i < LINKS; i++) {
        tp_body link = rig_add(rig, tp_capsule(0.1f, 0.7f), {0, -0.5f - (float)i, 0});
        tp_joint_def def = tp_ball(last, link, XYZ(0, -(float)i, 0));
        def.break_force = (i == WEAKEST ? 0.9f : 1.2f) * G * (float)(LINKS - i);
        joints[i] = rig_join(rig, def);
        last = link;
    }
    rig_wait(rig, 1);
    for (int i = 0; i < LINKS; i++)
        assert_int_equal(tp_world_has_joint(rig->world, joints[i]), i != WEAKEST);
}

static void a_cannonball_passes_a_weak_joint_and_is_stopped_by_a_strong_one(Rig *rig) {
    while (rig_next(rig)) {
        int kind = (int)choose(rig, "joint kind", TP_JOINT_BALL, TP_JOINT_HINGE, TP_JOINT_WELD);
        float strength = choose(rig, "strength", 300, 1e7f), speed = choose(rig, "speed", 20, 150);
        float start = choose(rig, "start", -2, -2.13f, -2.9f);
        rig_begin(rig, choose_rate(rig, space()));
        tp_body plate = rig_add(rig, tp_box(0.2f, 1, 1), ZERO);
        tp_joint_def def = joint_of_kind(kind, WORLD, plate, ZERO, ZERO);
        def.break_force = strength;
        tp_joint joint = rig_join(rig, def);
        tp_body ball =
            rig_add(rig, tp_sphere(0.2f), {start, 0, 0}, .velocity = {speed, 0, 0}, .mass = 20);
        rig_wait(rig, 0.3f);
        bool holds = strength > 1e6f;
        float shared = 20 * speed / 21, most_lost = 3 * strength / (float)rig_rate(rig) / 21;
        assert_int_equal(tp_world_has_joint(rig->world, joint), holds);
        if (holds)
            assert_near(velocity_of(rig, ball).x, 0, 0.01f * speed);
        else
            assert_between(velocity_of(rig, ball).x, shared - most_lost, shared);
        assert_at_most(position_of(rig, ball).x, position_of(rig, plate).x - 0.28f);
    }
}

static void a_blow_breaks_a_joint_when_its_mean_over_the_step_is_too_much(Rig *rig) {
    while (rig_next(rig)) {
        float strength = choose(rig, "strength in blows", 0.9f, 1.1f);
        bool is_shot = choose_below(rig, "shot", 2);
        rig_begin(rig, choose_rate(rig, space()));
        tp_body plate = rig_add(rig, tp_box(0.2f, 1, 1), ZERO);
        tp_joint_def def = tp_weld(WORLD, plate, ORIGIN);
        def.break_force = strength * 30 * (float)rig_rate(rig);
        tp_joint joint = rig_join(rig, def);
        if (is_shot)
            rig_add(rig, tp_sphere(0.2f), {-0.35f, 0, 0}, .velocity = {30, 0, 0});
        else
            rig_push(rig, plate, vec3(30, 0, 0), ZERO);
        rig_wait(rig, 0.2f);
        assert_int_equal(tp_world_has_joint(rig->world, joint), strength > 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_joint_bears_a_weight_up_to_its_strength),
        rig_test(a_joint_bears_a_moment_up_to_its_strength),
        rig_test(a_break_is_reported_once_with_the_last_state),
        rig_test(a_stretched_spring_breaks_and_takes_its_energy_away),
        rig_test(only_the_weakest_link_of_a_chain_breaks),
        rig_test(a_cannonball_passes_a_weak_joint_and_is_stopped_by_a_strong_one),
        rig_test(a_blow_breaks_a_joint_when_its_mean_over_the_step_is_too_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
