// The defaults of joints, and the ranges that they must keep to.

#include "server/physics/api/rules.h"
#include "server/physics/dynamics/joint.h"

const char *tp_joint_kind_name(tp_joint_kind kind) {
    static const char *const names[TP_JOINT_KIND_COUNT] = {"ball", "hinge", "slider", "weld",
                                                           "rod",  "rope",  "spring"};
    return (unsigned)kind < TP_JOINT_KIND_COUNT ? names[kind] : "unknown";
}

static tp_joint_def between(tp_joint_kind kind, tp_body a, tp_body b, tp_vec3 anchor_a,
                            tp_vec3 anchor_b) {
    return (tp_joint_def){
        .kind = kind,
        .a = a,
        .b = b,
        .anchor_a = anchor_a,
        .anchor_b = anchor_b,
        .axis = {0, 1, 0},
        .turned = {0, 0, 0, 1},
        .low = -INFINITY,
        .high = INFINITY,
        .cone = INFINITY,
        .length = vec3_distance(vec3_from_public(anchor_a), vec3_from_public(anchor_b)),
        .break_force = INFINITY,
        .break_torque = INFINITY,
    };
}

tp_joint_def tp_ball(tp_body a, tp_body b, tp_vec3 anchor) {
    return between(TP_JOINT_BALL, a, b, anchor, anchor);
}

tp_joint_def tp_hinge(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis) {
    tp_joint_def def = between(TP_JOINT_HINGE, a, b, anchor, anchor);
    def.axis = axis;
    return def;
}

tp_joint_def tp_slider(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis) {
    tp_joint_def def = tp_hinge(a, b, anchor, axis);
    def.kind = TP_JOINT_SLIDER;
    return def;
}

tp_joint_def tp_weld(tp_body a, tp_body b, tp_vec3 anchor) {
    return between(TP_JOINT_WELD, a, b, anchor, anchor);
}

tp_joint_def tp_rod(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b) {
    return between(TP_JOINT_ROD, a, b, anchor_a, anchor_b);
}

tp_joint_def tp_rope(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b) {
    return between(TP_JOINT_ROPE, a, b, anchor_a, anchor_b);
}

tp_joint_def tp_spring(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b, float stiffness) {
    tp_joint_def def = between(TP_JOINT_SPRING, a, b, anchor_a, anchor_b);
    def.stiffness = stiffness;
    return def;
}

tp_problem tp_joint_def_check(const tp_joint_def *def) {
    static const char PLACE[] = "must be within 8000 m of the origin along each axis",
                      AMOUNT[] = "must be from 0 to 1e12", POSITIVE[] = "must be more than 0";
    const float reach = 2 * TP_WORLD_EXTENT, most = 1e12f;
    const bool ball = def->kind == TP_JOINT_BALL, driven = joint_kind_has_motor(def->kind),
               sprung = driven || def->kind == TP_JOINT_SPRING;
    const Vec3 axis = vec3_from_public(def->axis);
    const Rule rules[] = {
        {(unsigned)def->kind < TP_JOINT_KIND_COUNT,
         {"kind", "must be ball, hinge, slider, weld, rod, rope or spring"}},
        {all_within(def->anchor_a, -reach, reach), {"anchor_a", PLACE}},
        {all_within(def->anchor_b, -reach, reach), {"anchor_b", PLACE}},
        {!(ball || driven) || (vec3_is_finite(axis) && (axis.x != 0 || axis.y != 0 || axis.z != 0)),
         {"axis", "must be a direction, and not zero"}},
        {joint_kind_has_length(def->kind) || is_rotation(def->turned),
         {"turned", "must be a quaternion [x, y, z, w] of length 1"}},
        {!(ball || driven) || (def->low <= def->high && def->low < 1e6f && def->high > -1e6f),
         {"limits", "must be [low, high], with low no more than high"}},
        {!ball || (def->low < PI && def->high > -PI),
         {"limits", "must allow some twist between -pi and pi"}},
        {!ball || def->cone >= 0, {"cone", "must not be negative"}},
        {!joint_kind_has_length(def->kind) || within(def->length, 0, 4 * reach),
         {"length", "must be from 0 to 32000 m"}},
        {def->kind != TP_JOINT_ROD || def->length >= TP_MIN_SIZE / 10,
         {"length", "must be at least 0.001 m for a rod; a ball joint has none"}},
        {!driven || within(def->motor.speed, -TP_MAX_SPIN, TP_MAX_SPIN),
         {"motor.speed", "must be from -2000 to 2000"}},
        {!driven || def->motor.limit >= 0, {"motor.limit", "must not be negative"}},
        {!driven || within(def->friction, 0, most), {"friction", AMOUNT}},
        {!sprung || within(def->stiffness, 0, most), {"stiffness", AMOUNT}},
        {!sprung || within(def->damping, 0, most), {"damping", AMOUNT}},
        {!driven || within(def->target, -1e6f, 1e6f), {"target", "must be from -1e6 to 1e6"}},
        {def->break_force > 0, {"break_force", POSITIVE}},
        {def->break_torque > 0, {"break_torque", POSITIVE}},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}
