#include "client/session/aim/aim.h"
#include "tests/support/test.h"

static const Pose EYE = {{0, 5, 0}, {0, 0, 0, 1}};

// Steps the shot's equations of motion finely, until the shot touches the ground.
static Vec3 fly_to_ground(ShotType type, Pose camera) {
    const ShotSpec *spec = shot_default(type);
    const float step = 1e-3f;
    Vec3 at = camera.position, velocity = quat_rotate(camera.orientation, spec->muzzle_velocity);
    while (at.y > spec->radius) {
        velocity = vec3_scale(vec3_add_scaled(velocity, spec->acceleration, step),
                              powf(spec->linear_damping, step));
        at = vec3_add_scaled(at, velocity, step);
    }
    return vec3(at.x, 0, at.z);
}

static void each_shot_lands_where_the_shot_table_takes_it(void **state) {
    (void)state;
    Pose muzzle = {EYE.position, quat_mul(quat_from_axis_angle(vec3(0, 1, 0), 1),
                                          quat_from_axis_angle(vec3(1, 0, 0), -0.3f))};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Landing landing =
            landing_of_shot(&(Obstacles){.has_ground = true}, shot_default(type), muzzle);
        assert_true(landing.is_hit);
        assert_vec3_near(landing.point, fly_to_ground(type, muzzle), 0.2);
        assert_false(landing_of_shot(&(Obstacles){0}, shot_default(type), muzzle).is_hit);
    }
}

static void the_nearest_body_in_the_way_is_hit_on_its_turned_face(void **state) {
    (void)state;
    const ShapeDesc wall = {SHAPE_BOX, .size = {8, 8, 0.02f}};
    const ViewBody walls[] = {{0, {{0, 5, -30}, quat_identity()}, wall},
                              {1, {{0, 5, -20}, quat_from_axis_angle(vec3(0, 1, 0), PI / 6)}, wall},
                              {2, {{0, 5, 10}, quat_identity()}, wall}};
    Landing landing =
        landing_of_shot(&(Obstacles){walls, 3, .has_ground = false}, shot_default(SHOT_LASER), EYE);
    assert_vec3_near(landing.normal, vec3(0.5f, 0, 0.866f), 0.01);
    assert_vec3_near(landing.point, vec3(-0.1f, 5, -19.93f), 0.02);
}

static void a_shot_is_as_wide_as_its_radius(void **state) {
    (void)state;
    for (int is_near = 0; is_near < 2; is_near++) {
        ViewBody post = {0,
                         {{is_near ? 1.17f : 1.23f, 7, -20}, quat_identity()},
                         {SHAPE_CAPSULE, .radius = 1, .length = 5}};
        assert_int_equal(landing_of_shot(&(Obstacles){&post, 1, .has_ground = false},
                                         shot_default(SHOT_LASER), EYE)
                             .is_hit,
                         is_near);
    }
}

static void a_shell_that_clears_a_wall_lands_out_of_sight(void **state) {
    (void)state;
    Aim in_the_open = aim_raw(&(Obstacles){.has_ground = true}, shot_default(SHOT_ARTILLERY), EYE);
    assert_false(in_the_open.is_landing_hidden);
    const ViewBody wall = {0, {{0, 4, -40}, quat_identity()}, {SHAPE_BOX, .size = {8, 8, 1}}};
    Obstacles obstacles = {&wall, 1, .has_ground = true};
    Aim behind = aim_raw(&obstacles, shot_default(SHOT_ARTILLERY), EYE);
    assert_vec3_near(behind.landing.point, in_the_open.landing.point, 1e-6);
    assert_true(behind.is_landing_hidden);
    assert_false(aim_raw(&obstacles, shot_default(SHOT_LASER), EYE).is_landing_hidden);
}

static void a_shot_straight_down_lands_below_the_eye(void **state) {
    (void)state;
    Pose muzzle = {EYE.position, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)};
    const ViewBody ball = {0, {{0, 0, 0}, quat_identity()}, {SHAPE_SPHERE, .radius = 1}};
    assert_vec3_near(landing_of_shot(&(Obstacles){&ball, 1, .has_ground = false},
                                     shot_default(SHOT_PISTOL), muzzle)
                         .point,
                     vec3(0, 1, 0), 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shot_lands_where_the_shot_table_takes_it),
        cmocka_unit_test(the_nearest_body_in_the_way_is_hit_on_its_turned_face),
        cmocka_unit_test(a_shot_is_as_wide_as_its_radius),
        cmocka_unit_test(a_shell_that_clears_a_wall_lands_out_of_sight),
        cmocka_unit_test(a_shot_straight_down_lands_below_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
