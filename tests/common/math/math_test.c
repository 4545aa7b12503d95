#include "common/math/random.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

static void power_agrees_with_libm(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 1000; i++) {
        float base = random_between(&random, 0, 1), exponent = random_between(&random, 0.001f, 2);
        assert_near(float_power(base, exponent), pow((double)base, (double)exponent), 1e-7);
    }
    assert_near(float_power(0, 0.5f), 0, 0);
    assert_near(float_power(1, 0.5f), 1, 0);
}

static void sine_and_cosine_agree_with_libm(void **state) {
    (void)state;
    Random random = {2};
    for (int i = 0; i < 1000; i++) {
        float angle = random_between(&random, -1000, 1000);
        assert_near(float_sin_cos(angle).sin, sin((double)angle), 1e-7);
        assert_near(float_sin_cos(angle).cos, cos((double)angle), 1e-7);
    }
}

static void rotations_are_right_handed_and_apply_right_to_left(void **state) {
    (void)state;
    Quat yaw = quat_from_axis_angle(vec3(0, 1, 0), PI / 2);
    Quat pitch = quat_from_axis_angle(vec3(1, 0, 0), PI / 2);
    assert_vec3_near(quat_rotate(yaw, vec3(0, 0, -1)), vec3(-1, 0, 0), 1e-6);
    assert_vec3_near(quat_rotate(quat_mul(yaw, pitch), vec3(0, 1, 0)), vec3(1, 0, 0), 1e-6);
    assert_vec3_near(quat_unrotate(yaw, vec3(-1, 0, 0)), vec3(0, 0, -1), 1e-6);
}

static void blending_takes_the_short_way_between_opposite_signs(void **state) {
    (void)state;
    Quat half = quat_nlerp(quat_identity(), (Quat){0, 0, 0, -1}, 0.5f);
    assert_near(fabsf(half.w), 1, 1e-6);
}

static void random_rotations_favour_no_direction(void **state) {
    (void)state;
    Random random = {3};
    Vec3 sum = {0};
    for (int i = 0; i < 10000; i++)
        sum = vec3_add(sum, quat_rotate(random_orientation(&random), vec3(1, 0, 0)));
    assert_at_most(vec3_length(sum) / 10000, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_agrees_with_libm),
        cmocka_unit_test(sine_and_cosine_agree_with_libm),
        cmocka_unit_test(rotations_are_right_handed_and_apply_right_to_left),
        cmocka_unit_test(blending_takes_the_short_way_between_opposite_signs),
        cmocka_unit_test(random_rotations_favour_no_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
