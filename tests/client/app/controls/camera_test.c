#include "client/app/controls/camera.h"
#include "common/math/random.h"
#include "common/protocol/limits.h"
#include "tests/common/geometry/samples.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

static Camera camera_at(Vec3 position) {
    return (Camera){.pose = {position, quat_identity()}, .has_ground = true};
}

static Vec3 view_of(const Camera *camera) {
    return quat_rotate(camera->pose.orientation, vec3(0, 0, -1));
}

static void fly_for(Camera *camera, FlightInput flight, int seconds, int frame_rate) {
    for (int i = 0; i < seconds * frame_rate; i++)
        camera_fly(camera, flight, 1 / (float)frame_rate);
}

static void turns_right_and_up_by_the_given_angles(void **state) {
    (void)state;
    Camera camera = camera_at(vec3(0, 2, 0));
    camera_turn(&camera, PI / 2, 0);
    assert_vec3_near(view_of(&camera), vec3(1, 0, 0), 1e-5);
    camera_turn(&camera, 0, PI / 6);
    assert_vec3_near(view_of(&camera), vec3(0.8660254f, 0.5f, 0), 1e-5);
    camera_turn(&camera, PI / 2, 0);
    assert_vec3_near(view_of(&camera), vec3(0, 0.5f, 0.8660254f), 1e-5);
}

static void stops_at_straight_up_and_down_and_keeps_its_heading(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        Camera camera = camera_at(vec3(0, 2, 0));
        camera_turn(&camera, PI / 2, (float)sign * 10);
        camera_turn(&camera, 0, (float)sign);
        assert_vec3_near(view_of(&camera), vec3(0, (float)sign, 0), 1e-5);
        camera_turn(&camera, 0, (float)sign * -PI / 2);
        assert_vec3_near(view_of(&camera), vec3(1, 0, 0), 1e-5);
    }
}

static void horizon_stays_level_and_upright_from_any_start(void **state) {
    (void)state;
    Random random = {7};
    Camera camera = camera_at(vec3(0, 2, 0));
    for (int i = 0; i < 100000; i++) {
        if (i % 1000 == 0) camera.pose.orientation = random_orientation(&random);
        camera_turn(&camera, random_between(&random, -1, 1), random_between(&random, -1, 1));
        Quat q = camera.pose.orientation;
        assert_near(quat_dot(q, q), 1, 1e-5);
        assert_near(quat_rotate(q, vec3(1, 0, 0)).y, 0, 1e-5);
        assert_at_least(quat_rotate(q, vec3(0, 1, 0)).y, -1e-5);
    }
}

static void keeps_the_start_view_until_it_is_moved(void **state) {
    (void)state;
    Random random = {3};
    const Pose start = {{1, 0.2f, 3}, random_orientation(&random)};
    Camera camera = {.pose = start, .has_ground = true};
    camera_turn(&camera, 0, 0);
    fly_for(&camera, (FlightInput){0}, 1, 60);
    assert_memory_equal(&camera.pose, &start, sizeof start);
}

static void flies_along_its_view_and_rises_along_the_world(void **state) {
    (void)state;
    const struct {
        FlightInput flight;
        Vec3 velocity;
    } cases[] = {
        {{.forward = 1}, {8.660254f, 5, 0}},
        {{.right = -1}, {0, 0, -10}},
        {{.up = 1}, {0, 10, 0}},
        {{.up = -1, .is_fast = true}, {0, -40, 0}},
        {{.forward = 1, .right = 1}, {6.123724f, 3.535534f, 7.071068f}},  // no faster aslant
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Camera camera = camera_at(vec3(0, 200, 0));
        camera_turn(&camera, PI / 2, PI / 6);
        fly_for(&camera, cases[i].flight, 1, 60);
        Vec3 before = camera.pose.position;
        fly_for(&camera, cases[i].flight, 1, 60);
        assert_vec3_near(vec3_sub(camera.pose.position, before), cases[i].velocity, 0.01);
    }
}

static void a_second_of_flight_covers_ten_metres_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {5, 30, 60, 240};
    for (int i = 0; i < 4; i++) {
        Camera camera = camera_at(vec3(0, 2, 0));
        fly_for(&camera, (FlightInput){.forward = 1}, 1, rates[i]);
        fly_for(&camera, (FlightInput){0}, 2, rates[i]);
        assert_vec3_near(camera.pose.position, vec3(0, 2, -10), 0.005);
        assert_vec3_near(camera.velocity, vec3(0, 0, 0), 0);
    }
}

static void stops_above_the_ground_only_where_there_is_one(void **state) {
    (void)state;
    Camera camera = camera_at(vec3(0, 5, 0));
    fly_for(&camera, (FlightInput){.up = -1}, 2, 60);
    assert_near(camera.pose.position.y, 0.6, 1e-6);
    camera.has_ground = false;
    fly_for(&camera, (FlightInput){.up = -1}, 2, 60);
    assert_at_most(camera.pose.position.y, -15);
}

static void keeps_to_the_range_and_speed_that_the_server_allows(void **state) {
    (void)state;
    Camera camera = camera_at(vec3(0, 5, 0));
    for (int i = 0; i < 2000; i++) {
        Vec3 before = camera.pose.position;
        camera_fly(&camera, (FlightInput){1, 1, 1, true}, 0.1f);
        assert_at_most(vec3_distance(camera.pose.position, before), 0.1f * CAMERA_MAX_SPEED);
    }
    assert_vec3_near(camera.pose.position, vec3(CAMERA_RANGE, CAMERA_RANGE, -CAMERA_RANGE), 0);
}

static void does_not_leap_after_a_stall(void **state) {
    (void)state;
    Camera camera = camera_at(vec3(0, 5, 0));
    camera_fly(&camera, (FlightInput){.forward = 1}, 600);
    assert_between(camera.pose.position.z, -3, -1);
}

static float hill(float x, float z) {
    (void)x;
    return float_clamp(-1.5f * z, -9, 9);
}

static void rides_over_a_hill_and_stops_on_it_but_not_under_a_roof(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    const ViewBody bodies[] = {{0,
                                {.orientation = quat_identity()},
                                sample_terrain(&table, (SampleTerrain){hill, 10, 10, 2})},
                               {1,
                                {{0, -7, 20}, quat_identity()},
                                sample_terrain(&table, (SampleTerrain){NULL, 1, 1, 20})}};
    for (int frame_rate = 5; frame_rate <= 500; frame_rate *= 10) {
        Camera camera = {.pose = {{0, -8, 35}, quat_identity()}};
        for (int i = 0; i < 3 * frame_rate; i++) {
            ViewTerrain terrain =
                terrain_of(&(View){0, bodies, 2, .shapes = &table, .trees = &trees});
            Vec3 before = camera.pose.position, *at = &camera.pose.position;
            camera_fly(&camera, (FlightInput){.forward = 1, .up = -0.3f, .is_fast = true},
                       1 / (float)frame_rate);
            camera_follow_terrain(&camera, before, &terrain);
            terrain_free(&terrain);
            assert_between(at->y - hill(0, at->z), CAMERA_MIN_HEIGHT - 0.01f, 1);
            assert_at_most(vec3_distance(before, *at) * (float)frame_rate, CAMERA_MAX_SPEED);
        }
        assert_at_most(camera.pose.position.z, -50);
    }
    shape_trees_free(&trees);
    shape_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_right_and_up_by_the_given_angles),
        cmocka_unit_test(stops_at_straight_up_and_down_and_keeps_its_heading),
        cmocka_unit_test(horizon_stays_level_and_upright_from_any_start),
        cmocka_unit_test(keeps_the_start_view_until_it_is_moved),
        cmocka_unit_test(flies_along_its_view_and_rises_along_the_world),
        cmocka_unit_test(a_second_of_flight_covers_ten_metres_at_any_frame_rate),
        cmocka_unit_test(stops_above_the_ground_only_where_there_is_one),
        cmocka_unit_test(keeps_to_the_range_and_speed_that_the_server_allows),
        cmocka_unit_test(does_not_leap_after_a_stall),
        cmocka_unit_test(rides_over_a_hill_and_stops_on_it_but_not_under_a_roof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
