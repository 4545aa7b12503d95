// Ragdolls land on each other, where impacts, limits and jammed limbs all meet.

#include "tests/server/physics/joint_rig.h"

enum { DOLLS = 20, DOLL_JOINTS = 10 };

typedef struct {
    Rig *rig;
    Vec3 at;  // of its hips
    Quat turn;
    tp_joint *next_joint;
} Doll;

static Vec3 on_doll(const Doll *doll, Vec3 point) {
    return vec3_add(doll->at, quat_rotate(doll->turn, point));
}

static tp_body add_part(Doll *doll, tp_shape shape, float mass, Vec3 at, Quat turn) {
    return rig_add(doll->rig, shape, on_doll(doll, at), quat_mul(doll->turn, turn), .mass = mass,
                   .friction = ROUGH);
}

/// With no cone it is a hinge.
static void join_parts(Doll *doll, tp_body a, tp_body b, Vec3 at, Vec3 axis, float cone) {
    tp_joint_def def =
        tp_hinge(a, b, to_tp(on_doll(doll, at)), to_tp(quat_rotate(doll->turn, axis)));
    def.low = 0, def.high = 2.2f;
    if (cone > 0) def.kind = TP_JOINT_BALL, def.cone = cone, def.low = -0.5f, def.high = 0.5f;
    *doll->next_joint++ = rig_join(doll->rig, def);
}

static void add_doll(Doll *doll) {
    const Quat upright = quat_identity();
    tp_body hips = add_part(doll, tp_box(0.3f, 0.2f, 0.2f), 12, ZERO, upright),
            chest = add_part(doll, tp_box(0.35f, 0.4f, 0.2f), 24, vec3(0, 0.32f, 0), upright),
            head = add_part(doll, tp_sphere(0.11f), 5, vec3(0, 0.66f, 0), upright);
    join_parts(doll, hips, chest, vec3(0, 0.11f, 0), Y_AXIS, 0.5f);
    join_parts(doll, chest, head, vec3(0, 0.54f, 0), Y_AXIS, 0.6f);
    for (int i = 0; i < 2; i++) {
        const float side = i ? 1 : -1, hip = 0.1f * side;
        tp_body arm =
                    add_part(doll, tp_capsule(0.05f, 0.18f), 2, vec3(side / 3, 0.47f, 0), lying()),
                hand = add_part(doll, tp_capsule(0.04f, 0.2f), 1.5f, vec3(0.64f * side, 0.47f, 0),
                                lying()),
                thigh = add_part(doll, tp_capsule(0.07f, 0.28f), 8, vec3(hip, -0.33f, 0), upright),
                shin = add_part(doll, tp_capsule(0.05f, 0.32f), 4, vec3(hip, -0.78f, 0), upright);
        join_parts(doll, chest, arm, vec3(0.19f * side, 0.47f, 0), vec3(side, 0, 0), 1.4f);
        join_parts(doll, arm, hand, vec3(0.49f * side, 0.47f, 0), vec3(0, -side, 0), 0);
        join_parts(doll, hips, thigh, vec3(hip, -0.11f, 0), vec3(0, -1, 0), 1);
        join_parts(doll, thigh, shin, vec3(hip, -0.55f, 0), X_AXIS, 0);
    }
}

typedef struct {
    float error;  // m: the worst of any joint, after any step
    double gain;  // the most energy that a step made, as a share of the whole fall's
} Landing;

/// Four columns of them fall from up to 12 m.
static Landing drop_dolls(Rig *rig, uint64_t seed) {
    tp_joint joints[DOLLS * DOLL_JOINTS];
    Random random = {seed};
    Doll doll = {rig, .next_joint = joints};
    rig_begin(rig, earth());
    for (int i = 0; i < DOLLS; i++) {
        doll.at = vec3(random_between(&random, -0.5f, 0.5f), 1.5f + 0.55f * (float)i,
                       2.2f * (float)(i % 4));
        Vec3 axis = random_direction(&random);
        doll.turn = quat_from_axis_angle(axis, random_between(&random, 0, PI));
        add_doll(&doll);
    }
    Landing landing = {0};
    const double fall = rig_energy(rig);
    for (int tick = 0; tick < 5 * SECOND / 2; tick++) {
        double before = rig_energy(rig);
        rig_step(rig, 1);
        landing.error = float_max(landing.error, worst_error(rig, joints, DOLLS * DOLL_JOINTS));
        landing.gain = fmax(landing.gain, (rig_energy(rig) - before) / fall);
    }
    return landing;
}

static void ragdolls_that_land_in_a_heap_stay_whole_and_gain_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        Landing landing = drop_dolls(rig, (uint64_t)choose(rig, "seed", 10, 12, 13, 19, 26));
        assert_at_most(landing.error, 5e-3);
        assert_at_most(landing.gain, 5e-3);
    }
}

/// There are more of them than are solved directly as a matter of course.
static void ragdolls_that_are_flung_about_in_space_stay_whole(Rig *rig) {
    tp_joint joints[DOLLS * DOLL_JOINTS];
    Doll doll = {rig, .turn = quat_identity(), .next_joint = joints};
    rig_begin(rig, space());
    for (int i = 0; i < DOLLS; i++, doll.at.z += 5) add_doll(&doll);
    for (int tick = 0; tick < SECOND; tick++) {
        tp_body part = joint_def(rig, joints[random_below(&rig->random, DOLLS * DOLL_JOINTS)]).b;
        rig_drive(rig, part, vec3_scale(random_direction(&rig->random), 10), ZERO);
        rig_step(rig, 1);
        assert_at_most(worst_error(rig, joints, DOLLS * DOLL_JOINTS), 3e-3);
    }
}

/// Its thin limbs rub on each other as they turn by several radians in a step.
static void a_ragdoll_that_is_sent_spinning_gains_no_energy(Rig *rig) {
    for (int shot = 0; shot < 12; shot++) {
        tp_joint joints[DOLL_JOINTS];
        Doll doll = {rig, .turn = quat_identity(), .next_joint = joints};
        rig_begin(rig, space());
        add_doll(&doll);
        for (int i = 0; i < DOLL_JOINTS; i++)
            rig_drive(rig, joint_def(rig, joints[i]).b,
                      vec3_scale(random_direction(&rig->random), 100), ZERO);
        for (int tick = 0; tick < 8; tick++) {
            double before = rig_energy(rig);
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.005 * before);
        }
    }
}

static void a_ragdoll_falls_as_far_as_a_ball(Rig *rig) {
    tp_joint joints[DOLL_JOINTS];
    Doll doll = {rig, .turn = quat_identity(), .next_joint = joints};
    rig_begin(rig, air());
    add_doll(&doll);
    rig_step(rig, SECOND);
    assert_near(position_of(rig, joint_def(rig, joints[0]).a).y, -G / 2, 2e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(ragdolls_that_land_in_a_heap_stay_whole_and_gain_no_energy),
        rig_test(ragdolls_that_are_flung_about_in_space_stay_whole),
        rig_test(a_ragdoll_that_is_sent_spinning_gains_no_energy),
        rig_test(a_ragdoll_falls_as_far_as_a_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
