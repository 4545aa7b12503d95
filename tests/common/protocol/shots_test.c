#include "common/protocol/shots.h"
#include "tests/support/test.h"

static void every_shot_has_its_name_and_cools_down_within_half_a_second(void **state) {
    (void)state;
    const char *names[] = {"pistol", "artillery", "fireball", "laser"};
    for (ShotType each = 0; each < SHOT_TYPE_COUNT; each++) {
        assert_string_equal(SHOT_NAMES[each], names[each]);
        assert_between(shot_default(each)->cooldown_ticks, 1, 30);
    }
}

static void a_predicted_flight_agrees_with_many_small_steps(void **state) {
    (void)state;
    Pose camera = {{1, 2, 3}, quat_from_axis_angle(vec3(0, 1, 0), PI / 2)};  // looks along -X
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        const ShotSpec *spec = shot_default(type);
        double x = 1, y = 2, vx = (double)spec->muzzle_velocity.z,
               vy = (double)spec->muzzle_velocity.y;
        double dt = 1e-5, kept = pow((double)spec->linear_damping, dt);
        for (int step = 0; step < 300000; step++) {
            vx *= kept;
            vy = (vy + (double)spec->acceleration.y * dt) * kept;
            x += vx * dt;
            y += vy * dt;
        }
        assert_vec3_near(shot_position_after(shot_default(type), camera, 180),
                         vec3((float)x, (float)y, 3), 0.002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shot_has_its_name_and_cools_down_within_half_a_second),
        cmocka_unit_test(a_predicted_flight_agrees_with_many_small_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
