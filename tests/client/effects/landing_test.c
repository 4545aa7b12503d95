#include "client/effects/landing.h"
#include "client/render/looks.h"
#include "tests/support/test.h"

static const Pose EYE = {{0, 5, 0}, {0, 0, 0, 1}};

// Steps the shot table's laws finely, until the shot touches the ground.
static Vec3 fly_to_ground(ShotType type, Pose camera) {
    const ShotSpec *spec = shot_spec(type);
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
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Picture picture = {.camera = EYE, .has_ground = true};
        picture.camera.orientation = quat_mul(quat_from_axis_angle(vec3(0, 1, 0), 1),
                                              quat_from_axis_angle(vec3(1, 0, 0), -0.3f));
        Landing landing = landing_find(&picture, type);
        assert_true(landing.is_hit);
        assert_vec3_near(landing.point, fly_to_ground(type, picture.camera), 0.2);
        picture.has_ground = false;
        assert_false(landing_find(&picture, type).is_hit);
    }
}

static void the_nearest_body_in_the_way_is_hit_on_its_turned_face(void **state) {
    (void)state;
    Picture picture = {.camera = EYE};
    const Look wall = {SHAPE_BOX, .size = {8, 8, 0.02f}};
    picture_add_body(&picture, 0, (Pose){{0, 5, -30}, quat_identity()}, &wall);
    picture_add_body(&picture, 1, (Pose){{0, 5, -20}, quat_from_axis_angle(vec3(0, 1, 0), PI / 6)},
                     &wall);
    picture_add_body(&picture, 2, (Pose){{0, 5, 10}, quat_identity()}, &wall);
    Landing landing = landing_find(&picture, SHOT_LASER);
    assert_vec3_near(landing.normal, vec3(0.5f, 0, 0.866f), 0.01);
    assert_vec3_near(landing.point, vec3(-0.1f, 5, -19.93f), 0.02);
    picture_free(&picture);
}

static void a_shot_is_as_wide_as_its_radius(void **state) {
    (void)state;
    for (int is_near = 0; is_near < 2; is_near++) {
        Picture picture = {.camera = EYE};
        Pose pose = {{is_near ? 1.17f : 1.23f, 7, -20}, quat_identity()};
        picture_add_body(&picture, 0, pose, &(Look){SHAPE_CAPSULE, .radius = 1, .length = 5});
        assert_int_equal(landing_find(&picture, SHOT_LASER).is_hit, is_near);
        picture_free(&picture);
    }
}

static void a_shell_that_clears_a_wall_lands_out_of_sight(void **state) {
    (void)state;
    Picture picture = {.camera = EYE, .has_ground = true};
    Landing in_the_open = landing_find(&picture, SHOT_ARTILLERY);
    assert_false(in_the_open.is_hidden);
    picture_add_body(&picture, 0, (Pose){{0, 4, -40}, quat_identity()},
                     &(Look){SHAPE_BOX, .size = {8, 8, 1}});
    Landing behind = landing_find(&picture, SHOT_ARTILLERY);
    assert_vec3_near(behind.point, in_the_open.point, 1e-6);
    assert_true(behind.is_hidden);
    assert_false(landing_find(&picture, SHOT_LASER).is_hidden);
    picture_free(&picture);
}

static void a_shot_straight_down_lands_below_the_eye(void **state) {
    (void)state;
    Picture picture = {.camera = {EYE.position, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)}};
    picture_add_body(&picture, 0, (Pose){{0, 0, 0}, quat_identity()},
                     &(Look){SHAPE_SPHERE, .radius = 1});
    assert_vec3_near(landing_find(&picture, SHOT_PISTOL).point, vec3(0, 1, 0), 0.01);
    picture_free(&picture);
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
