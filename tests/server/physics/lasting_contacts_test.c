// Contacts that last while their bodies turn.

#include "tests/server/physics/rig.h"

/// About its edge it has I = 4/3 m r^2, so w^2 = 3 g (cos a0 - cos a) / (2 r) at the lean a.
static void a_block_tips_about_its_edge_and_stays_on_the_ground(Rig *rig) {
    while (rig_next(rig)) {
        float height = choose(rig, "height", 0.2f, 1, 6), width = height / 4;
        tp_world_def def = earth();
        def.steps_per_second = (int)choose(rig, "rate", 60, 240);
        def.ground_friction = 2;
        rig_begin(rig, def);
        const float start = 0.05f, corner = atanf(width / height), r = hypotf(width, height) / 2;
        tp_body block =
            rig_add(rig, tp_box(width, height, height), {r * sinf(start), r * cosf(start), 0},
                    quat_from_axis_angle(Z_AXIS, -start - corner), .friction = 2);
        for (int tick = 0;; tick++) {
            assert_at_most(tick, 4 * def.steps_per_second);
            rig_step(rig, 1);
            Vec3 at = position_of(rig, block);
            float lean = atan2f(at.x, at.y);
            if (lean > 0.8f) break;
            Vec3 edge = quat_rotate(orientation_of(rig, block), vec3(width / 2, -height / 2, 0));
            assert_between(at.y + edge.y, -1e-3, 5e-5);
            assert_near(at.x + edge.x, 0, 1e-3);
            assert_near(-spin_of(rig, block).z, sqrtf(1.5f * G * (cosf(start) - cosf(lean)) / r),
                        0.02f * sqrtf(G / r));
        }
    }
}

/// A ball that rolls on a turntable goes round a circle, at 2/7 of the table's rate.
static void a_ball_on_a_turntable_keeps_its_orbit(Rig *rig) {
    while (rig_next(rig)) {
        float spin = choose(rig, "spin", 1, 3.5f), rate = 2 * spin / 7;
        bool kinematic = choose_below(rig, "kinematic", 2);
        tp_world_def def = earth();
        def.ground_friction = 0;
        rig_begin(rig, def);
        rig_add(rig, tp_box(8, 1, 8), {0, 0.5f, 0}, .spin = {0, spin, 0}, .mass = 1e6f,
                .friction = 1, .kinematic = kinematic);
        const Vec3 centre = {0.5f, 1.2f, 0};
        tp_body ball = rig_add(rig, tp_sphere(0.2f), {1.5f, 1.2f, 0}, .velocity = {0, 0, -rate},
                               .spin = {(1.5f * spin - rate) / 0.2f, 0, 0}, .friction = 1);
        for (int second = 1; second <= 15; second++) {
            rig_step(rig, SECOND);
            float angle = rate * (float)second;
            assert_near(vec3_distance(position_of(rig, ball), centre), 1, 0.05);
            assert_vec3_near(position_of(rig, ball),
                             vec3_add(centre, vec3(cosf(angle), 0, -sinf(angle))), 0.15);
        }
    }
}

/// On a smooth ground nothing takes its spin, so it only precesses.
static void a_capsule_top_keeps_its_lean(Rig *rig) {
    while (rig_next(rig)) {
        float lean = choose(rig, "lean", 0.2f, 0.6f), spin = choose(rig, "spin", 100, 300);
        const float radius = 0.2f, half = 0.1f;
        rig_begin(rig, earth());
        Quat turn = quat_from_axis_angle(Z_AXIS, lean);
        tp_body top = rig_add(rig, tp_capsule(radius, 2 * half), {0, radius + half * cosf(lean), 0},
                              turn, .spin = quat_rotate(turn, vec3(0, spin, 0)));
        for (int tick = 0; tick < 20 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_near(acosf(quat_rotate(orientation_of(rig, top), Y_AXIS).y), lean, 0.03);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_block_tips_about_its_edge_and_stays_on_the_ground),
        rig_test(a_ball_on_a_turntable_keeps_its_orbit),
        rig_test(a_capsule_top_keeps_its_lean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
