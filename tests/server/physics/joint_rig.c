#include "tests/server/physics/joint_rig.h"

tp_world_def air(void) {
    tp_world_def def = earth();
    def.has_ground = false;
    return def;
}

tp_world_def choose_rate(Rig *rig, tp_world_def def) {
    def.steps_per_second = (int)choose(rig, "rate", 60, 30, 240);
    return def;
}

int rig_rate(const Rig *rig) {
    int rate = tp_world_get_def(rig->world).steps_per_second;
    return rate ? rate : SECOND;
}

void rig_wait(Rig *rig, float seconds) {
    rig_step(rig, (int)lroundf(seconds * (float)rig_rate(rig)));
}

tp_joint rig_join(Rig *rig, tp_joint_def def) {
    tp_problem problem = tp_joint_def_check(&def);
    if (problem.field) fail_msg("%s %s", problem.field, problem.reason);
    tp_joint joint = tp_world_add_joint(rig->world, &def);
    assert_true(tp_world_has_joint(rig->world, joint));
    return joint;
}

tp_joint_state joint_state(const Rig *rig, tp_joint joint) {
    tp_joint_state state = {0};
    assert_true(tp_joint_get_state(rig->world, joint, &state));
    return state;
}

tp_joint_def joint_def(const Rig *rig, tp_joint joint) {
    tp_joint_def def = {0};
    assert_true(tp_joint_get_def(rig->world, joint, &def));
    return def;
}

tp_joint_def joint_of_kind(int kind, tp_body a, tp_body b, Vec3 anchor_a, Vec3 anchor_b) {
    tp_vec3 from = to_tp(anchor_a), to = to_tp(anchor_b);
    switch (kind) {
    case TP_JOINT_BALL: return tp_ball(a, b, from);
    case TP_JOINT_HINGE: return tp_hinge(a, b, from, to_tp(Z_AXIS));
    case TP_JOINT_SLIDER: return tp_slider(a, b, from, to_tp(Z_AXIS));
    case TP_JOINT_WELD: return tp_weld(a, b, from);
    case TP_JOINT_ROD: return tp_rod(a, b, from, to);
    case TP_JOINT_ROPE: return tp_rope(a, b, from, to);
    default: return tp_spring(a, b, from, to, 200);
    }
}

tp_joint_def rig_add_wheel(Rig *rig, int kind, float speed) {
    bool turns = kind == TP_JOINT_HINGE;
    tp_body wheel = rig_add(rig, tp_sphere(0.5f), ZERO, .velocity = {0, 0, turns ? 0 : speed},
                            .spin = {0, 0, turns ? speed : 0}, .mass = WHEEL_MASS);
    return joint_of_kind(kind, WORLD, wheel, ZERO, ZERO);
}

float wheel_inertia(int kind) {
    return kind == TP_JOINT_HINGE ? WHEEL_INERTIA : WHEEL_MASS;
}

int choose_hinge_or_slider(Rig *rig) {
    return (int)choose(rig, "joint kind", TP_JOINT_HINGE, TP_JOINT_SLIDER);
}

double rig_ledger(const Rig *rig) {
    tp_totals totals = tp_world_totals(rig->world);
    return totals.kinetic_energy + totals.potential_energy + totals.spring_energy
           + totals.removed_energy - totals.motor_work;
}

float worst_error(const Rig *rig, const tp_joint *joints, int count) {
    float worst = 0;
    for (int i = 0; i < count; i++) {
        tp_joint_state state;
        if (!tp_joint_get_state(rig->world, joints[i], &state)) continue;
        assert_true(isfinite(state.error));
        worst = float_max(worst, state.error);
    }
    return worst;
}
