// Adding, reading, tuning and removing joints, and what is refused.

#include <string.h>

#include "tests/server/physics/joint_rig.h"

static void assert_stale(Rig *rig, tp_joint joint) {
    tp_joint_def def = tp_ball(WORLD, WORLD, ORIGIN);
    tp_joint_state state;
    assert_false(tp_world_has_joint(rig->world, joint));
    assert_false(tp_joint_tune(rig->world, joint, &def));
    assert_false(tp_joint_get_def(rig->world, joint, &def));
    assert_false(tp_joint_get_state(rig->world, joint, &state));
    assert_false(tp_world_remove_joint(rig->world, joint));
}

static void assert_not_added(Rig *rig, tp_joint_def def) {
    size_t count = tp_world_joint_count(rig->world);
    tp_joint joint = tp_world_add_joint(rig->world, &def);
    assert_int_equal(joint.index | joint.generation, 0);
    assert_int_equal(tp_world_joint_count(rig->world), count);
}

static void a_handle_is_stale_after_removal_even_when_its_index_is_reused(Rig *rig) {
    rig_begin(rig, air());
    assert_stale(rig, (tp_joint){0});
    tp_body box = rig_add(rig, tp_box(1, 1, 1), ZERO);
    tp_joint old = rig_join(rig, tp_weld(WORLD, box, ORIGIN));
    rig_wait(rig, 0.5f);
    assert_true(tp_world_remove_joint(rig->world, old));
    rig_wait(rig, 1);
    assert_near(velocity_of(rig, box).y, -G, 1e-3);
    rig_join(rig, tp_weld(WORLD, box, ORIGIN));
    assert_stale(rig, old);
    assert_stale(rig, (tp_joint){0});
    assert_stale(rig, (tp_joint){UINT32_MAX, 1});
    assert_int_equal(tp_world_joint_count(rig->world), 1);
}

static void a_body_takes_its_joints_with_it_and_what_hung_there_falls(Rig *rig) {
    while (rig_next(rig)) {
        int motion = choose_below(rig, "dynamic, static or kinematic", 3);
        rig_begin(rig, tp_world_def_default());
        tp_body beam = rig_add(rig, tp_box(9, 1, 1), {0, 20, 0}, .fixed = motion == 1,
                               .kinematic = motion == 2);
        tp_joint joints[4] = {rig_join(rig, tp_weld(WORLD, beam, XYZ(0, 20, 0)))};
        tp_body bobs[4];
        for (int i = 1; i < 4; i++) {
            tp_vec3 hook = {(float)i, 20, 0}, at = {(float)i, 18, 0};
            bobs[i] = rig_add(rig, tp_sphere(0.2f), from_tp(at));
            joints[i] = rig_join(rig, i % 2 ? tp_rod(beam, bobs[i], hook, at)
                                            : tp_rope(bobs[i], beam, at, hook));
        }
        rig_wait(rig, 2);
        assert_false(is_awake(rig, bobs[1]));
        assert_true(tp_world_remove_body(rig->world, beam));
        assert_int_equal(tp_world_joint_count(rig->world), 0);
        rig_wait(rig, 1);
        for (int i = 0; i < 4; i++) assert_stale(rig, joints[i]);
        for (int i = 1; i < 4; i++) assert_near(velocity_of(rig, bobs[i]).y, -G, 0.01);
    }
}

static void a_lost_body_takes_its_joints_too(Rig *rig) {
    rig_begin(rig, space());
    tp_body a = rig_add(rig, tp_sphere(0.2f), {TP_WORLD_EXTENT - 1, 0, 0}, .velocity = {4, 0, 0});
    tp_body b = rig_add(rig, tp_sphere(0.2f), {TP_WORLD_EXTENT - 9, 0, 0}, .velocity = {4, 0, 0});
    tp_joint joint = rig_join(rig, tp_weld(a, b, XYZ(TP_WORLD_EXTENT - 5, 0, 0)));
    rig_wait(rig, 1);
    assert_stale(rig, joint);
    assert_near(velocity_of(rig, b).x, 4, 1e-3);
}

static void a_joint_needs_two_bodies_that_are_there(Rig *rig) {
    rig_begin(rig, space());
    tp_body box = rig_add(rig, tp_box(1, 1, 1), ZERO), gone = rig_add(rig, tp_sphere(1), X_AXIS);
    tp_world_remove_body(rig->world, gone);
    assert_not_added(rig, tp_ball(box, box, ORIGIN));
    assert_not_added(rig, tp_ball(box, gone, ORIGIN));
    assert_not_added(rig, tp_ball(gone, box, ORIGIN));
    assert_not_added(rig, tp_ball(box, WORLD, ORIGIN));
    assert_not_added(rig, tp_ball(WORLD, WORLD, ORIGIN));
}

#define FIELD(name) offsetof(tp_joint_def, name)

static const struct {
    tp_joint_kind kind;
    float value;
    size_t offset;
    const char *field;
} REFUSALS[] = {
    {TP_JOINT_WELD, 8001, FIELD(anchor_a.x), "anchor_a"},
    {TP_JOINT_ROPE, -8001, FIELD(anchor_b.z), "anchor_b"},
    {TP_JOINT_HINGE, 0, FIELD(axis.z), "axis"},
    {TP_JOINT_SLIDER, INFINITY, FIELD(axis.z), "axis"},
    {TP_JOINT_BALL, 0, FIELD(axis.y), "axis"},
    {TP_JOINT_WELD, 0.5f, FIELD(turned.w), "turned"},
    {TP_JOINT_HINGE, 11, FIELD(low), "limits"},
    {TP_JOINT_SLIDER, -INFINITY, FIELD(high), "limits"},
    {TP_JOINT_BALL, 3.2f, FIELD(low), "limits"},
    {TP_JOINT_BALL, -3.2f, FIELD(high), "limits"},
    {TP_JOINT_BALL, -0.1f, FIELD(cone), "cone"},
    {TP_JOINT_ROPE, -1, FIELD(length), "length"},
    {TP_JOINT_SPRING, 32001, FIELD(length), "length"},
    {TP_JOINT_ROD, 5e-4f, FIELD(length), "length"},
    {TP_JOINT_HINGE, -2001, FIELD(motor.speed), "motor.speed"},
    {TP_JOINT_SLIDER, -1, FIELD(motor.limit), "motor.limit"},
    {TP_JOINT_HINGE, -1, FIELD(friction), "friction"},
    {TP_JOINT_SPRING, 2e12f, FIELD(stiffness), "stiffness"},
    {TP_JOINT_SLIDER, -1, FIELD(damping), "damping"},
    {TP_JOINT_HINGE, 2e6f, FIELD(target), "target"},
    {TP_JOINT_ROD, 0, FIELD(break_force), "break_force"},
    {TP_JOINT_WELD, -1, FIELD(break_torque), "break_torque"},
};

static void each_value_out_of_range_is_named_and_refused(Rig *rig) {
    while (rig_next(rig)) {
        int i = choose_below(rig, "refusal", COUNT_OF(REFUSALS));
        float value = choose_below(rig, "not a number", 2) ? NAN : REFUSALS[i].value;
        rig_begin(rig, space());
        tp_body box = rig_add(rig, tp_box(1, 1, 1), X_AXIS);
        tp_joint_def def = joint_of_kind((int)REFUSALS[i].kind, WORLD, box, ZERO, X_AXIS);
        def.high = 10;
        tp_joint joint = rig_join(rig, def);
        tp_joint_def before = joint_def(rig, joint);
        memcpy((char *)&def + REFUSALS[i].offset, &value, sizeof value);
        tp_problem problem = tp_joint_def_check(&def);
        assert_non_null(problem.field);
        assert_string_equal(problem.field, REFUSALS[i].field);
        assert_non_null(problem.reason);
        assert_not_added(rig, def);

        assert_int_equal(tp_joint_tune(rig->world, joint, &def), REFUSALS[i].offset < FIELD(low));
        tp_joint_def after = joint_def(rig, joint);
        assert_memory_equal((char *)&after + REFUSALS[i].offset,
                            (char *)&before + REFUSALS[i].offset, sizeof value);
    }
}

static void an_unknown_kind_is_refused_and_unused_fields_are_ignored(Rig *rig) {
    rig_begin(rig, air());
    tp_body box = rig_add(rig, tp_box(1, 1, 1), ZERO);
    tp_joint_def def = tp_weld(WORLD, box, XYZ(1, 0, 0));
    def.low = def.high = def.cone = def.length = def.friction = def.target = def.axis.x = NAN;
    def.stiffness = def.damping = def.motor.speed = def.motor.limit = NAN;
    rig_join(rig, def);
    rig_wait(rig, 0.5f);
    assert_vec3_near(position_of(rig, box), ZERO, 1e-4);

    def.kind = TP_JOINT_KIND_COUNT;
    assert_not_added(rig, def);
    assert_string_equal(tp_joint_def_check(&def).field, "kind");
    assert_string_equal(tp_joint_kind_name(TP_JOINT_SPRING), "spring");
    assert_string_equal(tp_joint_kind_name(TP_JOINT_KIND_COUNT), "unknown");
}

static void an_axis_may_have_any_length(Rig *rig) {
    while (rig_next(rig)) {
        float length = choose(rig, "length", 1e-30f, -1, 1e30f);
        rig_begin(rig, space());
        tp_body box = rig_add(rig, tp_box(1, 1, 1), ZERO, .velocity = {1, 2, 3});
        tp_joint joint = rig_join(rig, tp_slider(WORLD, box, ORIGIN, XYZ(length, 0, 0)));
        rig_wait(rig, 1);
        assert_vec3_near(position_of(rig, box), X_AXIS, 1e-3);
        assert_near(joint_state(rig, joint).position, copysignf(1, length), 1e-3);
    }
}

static void jointed_bodies_collide_only_if_asked_or_once_it_is_removed(Rig *rig) {
    while (rig_next(rig)) {
        bool collide = choose_below(rig, "collide", 2), fixed = choose_below(rig, "static", 2);
        int delay = (int)choose(rig, "steps before the joint", 0, 2 * SECOND);
        rig_begin(rig, tp_world_def_default());
        tp_body base = rig_add(rig, tp_box(2, 1, 2), {0, 0.5f, 0}, .fixed = fixed);
        tp_body top = rig_add(rig, tp_box(1, 1, 1), {0, 1.5f, 0});
        rig_step(rig, delay);
        tp_joint_def def = tp_slider(base, top, XYZ(0, 1, 0), to_tp(Y_AXIS));
        def.low = -0.2f;
        def.collide = collide;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 2);
        assert_near(position_of(rig, top).y, collide ? 1.5 : 1.3, 3e-3);
        tp_world_remove_joint(rig->world, joint);
        rig_wait(rig, 2);
        assert_near(position_of(rig, top).y, 1.5, 3e-3);
    }
}

static void a_joint_made_anew_from_its_definition_goes_on_as_before(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_below(rig, "joint kind", TP_JOINT_KIND_COUNT);
        Vec3 ends[2];
        float positions[2];
        for (int anew = 0; anew < 2; anew++) {
            rig_begin(rig, space());
            tp_shape offset = tp_box(1, 0.8f, 0.6f);
            offset.offset = XYZ(0.1f, -0.2f, 0.3f);
            tp_body a = rig_add(rig, offset, ZERO, .turn = lying(), .spin = {1, 2, -1}, .mass = 5);
            tp_body b = rig_add(rig, tp_sphere(0.5f), {0.2f, 0, 1}, .velocity = {0, 1, 1},
                                .spin = {0, 1, kind == TP_JOINT_HINGE ? 15 : 1});
            tp_joint_def def = joint_of_kind(kind, a, b, vec3(0, 0, 0.5f), vec3(0.3f, 0, 1));
            def.high = kind == TP_JOINT_HINGE ? 14 : 1.5f;
            def.cone = 1;
            def.friction = 0.01f;
            def.user_data = 5;
            tp_joint joint = rig_join(rig, def);
            rig_wait(rig, 0.7f);
            if (anew) {
                float position = joint_state(rig, joint).position;
                def = joint_def(rig, joint);
                tp_world_remove_joint(rig->world, joint);
                joint = rig_join(rig, def);
                assert_near(joint_state(rig, joint).position, position, 1e-4);
                assert_int_equal(joint_state(rig, joint).user_data, 5);
            }
            rig_wait(rig, 1);
            ends[anew] = position_of(rig, b);
            positions[anew] = joint_state(rig, joint).position;
        }
        assert_vec3_near(ends[1], ends[0], 5e-3);
        assert_near(positions[1], positions[0], 5e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_handle_is_stale_after_removal_even_when_its_index_is_reused),
        rig_test(a_body_takes_its_joints_with_it_and_what_hung_there_falls),
        rig_test(a_lost_body_takes_its_joints_too),
        rig_test(a_joint_needs_two_bodies_that_are_there),
        rig_test(each_value_out_of_range_is_named_and_refused),
        rig_test(an_unknown_kind_is_refused_and_unused_fields_are_ignored),
        rig_test(an_axis_may_have_any_length),
        rig_test(jointed_bodies_collide_only_if_asked_or_once_it_is_removed),
        rig_test(a_joint_made_anew_from_its_definition_goes_on_as_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
