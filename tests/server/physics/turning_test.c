// Paths that turn within one step: on a support that spins, and at several impacts.

#include "tests/server/physics/rig.h"

static void a_crate_rides_a_turntable(Rig *rig) {
    while (rig_next(rig)) {
        float spin = choose(rig, "spin", 0.5f, 1.5f), radius = choose(rig, "radius", 0.6f, 2);
        tp_world_def def = earth();
        def.ground_friction = 0;
        rig_begin(rig, def);
        tp_body table = rig_add(rig, tp_box(6, 1, 6), {0, 0.5f, 0}, .spin = {0, spin, 0},
                                .mass = 1e5f, .friction = ROUGH);
        tp_body crate =
            rig_add(rig, tp_box(0.5f, 0.3f, 0.5f), {0, 1.15f, radius},
                    .velocity = {spin * radius, 0, 0}, .spin = {0, spin, 0}, .friction = ROUGH);
        rig_step(rig, 10 * SECOND);
        Vec3 offset = vec3_sub(position_of(rig, crate), position_of(rig, table));
        assert_vec3_near(quat_unrotate(orientation_of(rig, table), offset), vec3(0, 0.65f, radius),
                         0.01);
    }
}

static void a_lossless_ball_in_a_narrow_room_keeps_its_speed_and_its_travel(Rig *rig) {
    while (rig_next(rig)) {
        float across = choose(rig, "speed across", 10, 45, 120);
        rig_begin(rig, space());
        for (int side = -1; side <= 1; side += 2)
            rig_add(rig, tp_box(1, 30, 30), {0.8f * (float)side, 0, 0}, .fixed = true);
        tp_body ball =
            rig_add(rig, tp_sphere(0.1f), ZERO, .velocity = {across, 3, 0}, .restitution = 1);
        rig_step(rig, SECOND);
        assert_near(fabsf(velocity_of(rig, ball).x), across, 0.005f * across);
        assert_near(position_of(rig, ball).y, 3, 0.02);
    }
}

static void a_ball_does_not_sleep_at_the_top_of_a_gentle_climb(Rig *rig) {
    while (rig_next(rig)) {
        float pull = choose(rig, "pull", 0.03f, 0.1f), speed = 3 * (5.0f / 7) * pull;
        tp_world_def def = earth();
        def.sleep = true;
        def.gravity.x = -pull;
        rig_begin(rig, def);
        tp_body ball = rig_add(rig, tp_sphere(0.2f), {0, 0.2f, 0}, .velocity = {speed, 0, 0},
                               .spin = {0, 0, -speed / 0.2f}, .friction = ROUGH);
        rig_step(rig, 6 * SECOND);
        assert_near(velocity_of(rig, ball).x, -speed, 0.03f * speed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_crate_rides_a_turntable),
        rig_test(a_lossless_ball_in_a_narrow_room_keeps_its_speed_and_its_travel),
        rig_test(a_ball_does_not_sleep_at_the_top_of_a_gentle_climb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
