#include <string.h>

#include "common/base/memory.h"
#include "server/scene/scene_file.h"
#include "tests/bench/end_state.h"
#include "tests/bench/turns.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

static Scene load(BenchScene which) {
    Path path;
    Scene scene = {0};
    Error error;
    if (!bench_scene_write(which, FOLDER, &path, &error)
        || !scene_file_load(&scene, path.text, &error))
        fail_msg("%s", error.message);
    return scene;
}

static void scenes_have_their_stated_sizes(void **state) {
    (void)state;
    static const size_t bodies[] = {
        [BENCH_PYRAMID] = 1830, [BENCH_ISLANDS] = 10780,  [BENCH_PILE] = 5004,
        [BENCH_SIEGE] = 10000,  [BENCH_RAGDOLLS] = 4400,  [BENCH_NET] = 4096,
        [BENCH_ROCKS] = 3001,   [BENCH_CUBES_10K] = 10000};
    for (BenchScene which = 0; which < COUNT_OF(bodies); which++) {
        Scene scene = load(which);
        assert_int_equal(scene.bodies.count, bodies[which]);
        assert_int_equal(scene.world.sleep, which == BENCH_SIEGE);
        assert_int_equal(scene.joints.count, which == BENCH_NET        ? 8128
                                             : which == BENCH_RAGDOLLS ? 4000
                                                                       : 0);
        scene_free(&scene);
    }
}

static void the_siege_fires_twice_a_second_and_aims_at_its_towers(void **state) {
    (void)state;
    Scene scene = load(BENCH_SIEGE);
    assert_int_equal(scene.shots.count, 64 * 2 * 9);
    for (size_t i = 0; i < scene.shots.count; i++) {
        const SceneShot *shot = &scene.shots.items[i];
        Vec3 way = shot_muzzle_velocity(shot_default(shot->type), shot->camera.orientation);
        Vec3 aim = vec3_add_scaled(shot->camera.position, way, 9 / hypotf(way.x, way.z));
        assert_near(remainderf(aim.x - 4.5f, 9), 0, 1e-3);
        assert_near(remainderf(aim.z - 4.5f, 9), 0, 1e-3);
        assert_between(aim.y, shot->type == SHOT_FIREBALL ? -0.1 : 0.999, 4.001);
    }
    scene_free(&scene);
}

#define BODY(id, position, velocity)                                                               \
    "{\"id\": " #id ", \"position\": [" position "], \"velocity\": [" velocity "]}"
#define FIRST_LINE "{\"bodies\": [" BODY(0, "0,1,0", "0,0,0") "," BODY(1, "2,1,0", "0,0,0") "]}\n"

static bool judge(EndState *end, BenchScene scene, const char *trace) {
    write_file(FOLDER "/trace.jsonl", trace);
    Error error;
    return end_state_read(end, scene, FOLDER "/scene.json", FOLDER "/trace.jsonl", &error);
}

static void the_final_state_is_measured_against_the_first(void **state) {
    (void)state;
    const char *trace =
        FIRST_LINE "{\"bodies\": [" BODY(0, "0,1,0", "0,0,0") "," BODY(1, "5,-3,0", "0,6,8") "]}\n";
    EndState end;
    assert_true(judge(&end, BENCH_PYRAMID, trace));
    assert_near(end.measures[0].value, 5, 1e-6);
    assert_true(judge(&end, BENCH_PILE, trace));
    assert_near(end.measures[0].value, 1, 0);
    assert_near(end.measures[1].value, 5, 1e-6);
    assert_true(judge(&end, BENCH_ROCKS, trace));
    assert_near(end.measures[0].value, 1, 0);
    assert_true(judge(&end, BENCH_SIEGE, trace));
    assert_near(end.measures[0].value, 1, 0);
    assert_near(end.measures[1].value, 1, 0);
}

static void a_lost_body_has_escaped_and_a_broken_trace_is_refused(void **state) {
    (void)state;
    EndState end;
    assert_true(judge(&end, BENCH_PILE, FIRST_LINE "{\"bodies\": []}\n"));
    assert_near(end.measures[0].value, 2, 0);
    assert_false(judge(&end, BENCH_PILE, FIRST_LINE));
    assert_false(judge(&end, BENCH_PILE, FIRST_LINE "{\"bodies\": [\n"));
    assert_false(
        judge(&end, BENCH_PILE, FIRST_LINE "{\"bodies\": [" BODY(2, "0,0,0", "0,0,0") "]}\n"));
}

static bool is_worse(double ours, double peer, double factor, double floor) {
    return measure_is_worse((Measure){"", ours, factor, floor}, (Measure){"", peer, factor, floor});
}

static void worse_means_past_both_the_margin_and_the_floor(void **state) {
    (void)state;
    assert_true(is_worse(0.13, 0.1, 1.25, 0.01));
    assert_false(is_worse(0.12, 0.1, 1.25, 0.01));
    assert_false(is_worse(0.009, 0.001, 1.25, 0.01));
    assert_true(is_worse(89, 100, 0.9, 0));
    assert_false(is_worse(200, 100, 0.9, 0));
}

static void a_ratio_is_the_median_of_those_within_each_round(void **state) {
    (void)state;
    Entrant a = {.rounds = 3, .figures = {{30}, {2}, {8}}};
    Entrant b = {.rounds = 3, .figures = {{10}, {1}, {1}}};
    assert_near(turns_ratio(&a, &b, MEAN_MS), 3, 0);
    assert_near(turns_median(&a, MEAN_MS), 8, 0);
    a.rounds = 2;
    assert_near(turns_median(&a, MEAN_MS), 16, 0);
}

static void a_program_that_fails_or_prints_no_report_is_an_error(void **state) {
    (void)state;
    Error error;
    assert_false(turns_take(&(Entrant){.program = "/bin/false", .scene = ""}, 1, 1, &error));
    assert_non_null(strstr(error.message, "status 1"));
    assert_false(turns_take(&(Entrant){.program = "/bin/true", .scene = ""}, 1, 1, &error));
    assert_non_null(strstr(error.message, "no report"));
    assert_false(turns_take(&(Entrant){.program = "true", .scene = ""}, 1, 1, &error));
    assert_non_null(strstr(error.message, "./true: failed with status 127"));
}

static void a_joint_is_measured_by_where_its_bodies_carry_its_anchor(void **state) {
    (void)state;
    write_file(FOLDER "/scene.json",
               "{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 1}, {\"shape\": \"sphere\", "
               "\"radius\": 1}],"
               " \"joints\": [{\"type\": \"ball\", \"b\": 0, \"anchor\": [0, 2, 0]}, {\"type\": "
               "\"ball\", \"a\": 0, \"b\": 1, \"anchor\": [1, 1, 0]}]}");
    EndState end;
    assert_true(judge(&end, BENCH_NET,
                      FIRST_LINE "{\"bodies\": [" BODY(
                          0, "0,1,0", "0,0,0") ", {\"id\": 1, \"position\": [3,1,0], \"velocity\": "
                                               "[0,0,0], \"orientation\": [0,1,0,0]}]}\n"));
    assert_near(end.measures[0].value, 3, 1e-6);
    assert_near(end.measures[1].value, 1.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_have_their_stated_sizes),
        cmocka_unit_test(the_siege_fires_twice_a_second_and_aims_at_its_towers),
        cmocka_unit_test(the_final_state_is_measured_against_the_first),
        cmocka_unit_test(a_lost_body_has_escaped_and_a_broken_trace_is_refused),
        cmocka_unit_test(worse_means_past_both_the_margin_and_the_floor),
        cmocka_unit_test(a_ratio_is_the_median_of_those_within_each_round),
        cmocka_unit_test(a_program_that_fails_or_prints_no_report_is_an_error),
        cmocka_unit_test(a_joint_is_measured_by_where_its_bodies_carry_its_anchor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
