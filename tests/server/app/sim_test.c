// `topple-server sim` as a user runs it, in a folder of its own.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/server/app/program.h"

static const char SCENE[] =
    "{\"format\": 1, \"bodies\": ["
    "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [9, 0.5, 0], \"static\": true},"
    "{\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [0.1, 100, -1e-7]}],"
    "\"shots\": [{\"tick\": 4, \"type\": \"laser\", \"position\": [0, 2, 10]}]}";

static int write_scenes(void **state) {
    if (enter_folder(state) != 0) return -1;
    write_file("scene", SCENE);
    write_file("bad", "{\"bodies\": [{\"shape\": \"cube\"}]}");
    return 0;
}

static void the_report_counts_whole_and_broken_bonds(void **state) {
    (void)state;
    write_file("beam",
               "{\"builders\": [{\"build\": \"row\", \"count\": 3, \"position\": [0, 99, 0],"
               " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1], \"mortar\": 1e6}}],"
               " \"bodies\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"mortar\": 1,"
               " \"position\": [2, 99.5, 0], \"static\": true}]}");
    json_t *report = report_of("sim beam --ticks 30");
    assert_near(number_at(report, "bonds"), 2, 0);
    assert_near(number_at(report, "broken_bonds"), 1, 0);
    json_decref(report);
}

static void the_report_says_what_was_run(void **state) {
    (void)state;
    json_t *report = report_of("sim scene --ticks=10 --threads 3 --simd portable");
    assert_near(number_at(report, "ticks"), 10, 0);
    assert_near(number_at(report, "bodies"), 2, 0);
    assert_near(number_at(report, "awake"), 1, 0);
    assert_near(number_at(report, "threads"), 3, 0);
    assert_string_equal(json_string_value(json_object_get(report, "simd")), "portable");
    const json_t *steps = json_object_get(report, "step_ms");
    assert_between(number_at(steps, "mean"), 1e-9, number_at(steps, "max"));
    assert_between(number_at(steps, "p99"), number_at(steps, "p50"), number_at(steps, "max"));
    assert_between(number_at(json_object_get(report, "phase_ms"), "solve"), 1e-9,
                   number_at(steps, "mean"));
    assert_near(number_at(json_object_get(report, "shortfalls"), "bounces_lost"), 0, 0);

    json_t *same = report_of("sim scene --ticks 10"), *later = report_of("sim scene --ticks 11");
    assert_int_equal(json_string_length(json_object_get(report, "hash")), 16);
    assert_true(json_equal(json_object_get(report, "hash"), json_object_get(same, "hash")));
    assert_false(json_equal(json_object_get(report, "hash"), json_object_get(later, "hash")));
    json_decref(report);
    json_decref(same);
    json_decref(later);
}

static void the_trace_has_the_first_every_kth_and_the_last_tick(void **state) {
    (void)state;
    static const struct {
        const char *arguments;
        size_t count;
        int ticks[4];
    } cases[] = {
        {"sim scene --trace trace --ticks 9 --every 4", 4, {0, 4, 8, 9}},
        {"sim scene --trace trace --ticks 8 --every 4", 3, {0, 4, 8}},
        {"sim scene --trace trace --ticks 2", 3, {0, 1, 2}},
        {"sim scene --trace trace --ticks 0", 1, {0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_decref(report_of(cases[i].arguments));
        json_t *lines = read_trace();
        assert_int_equal(json_array_size(lines), cases[i].count);
        for (size_t k = 0; k < cases[i].count; k++)
            assert_near(number_at(json_array_get(lines, k), "tick"), cases[i].ticks[k], 0);
        json_decref(lines);
    }
}

static void the_trace_has_exact_bodies_and_a_shot_at_its_muzzle(void **state) {
    (void)state;
    json_decref(report_of("sim scene --trace trace --ticks 4"));
    json_t *lines = read_trace(), *ball = entry(lines, 0, "bodies", 1);
    assert_true(json_is_false(json_object_get(entry(lines, 0, "bodies", 0), "awake")));
    assert_true(json_is_true(json_object_get(ball, "awake")));
    assert_near(number_at(ball, "id"), 1, 0);
    assert_vec3_near(vector_at(ball, "position"), vec3(0.1f, 100, -1e-7f), 0);
    assert_near(vector_at(entry(lines, 4, "bodies", 1), "velocity").y, -9.81 * 4 / 60, 1e-4);

    assert_null(entry(lines, 3, "shots", 0));
    json_t *expected = json_loads("{\"id\": 0, \"type\": \"laser\", \"position\": [0, 2, 10],"
                                  "\"orientation\": [0, 0, 0, 1], \"velocity\": [0, 0, -100],"
                                  "\"angular_velocity\": [0, 0, 0]}",
                                  0, NULL);
    assert_true(json_equal(entry(lines, 4, "shots", 0), expected));
    json_decref(expected);
    json_decref(lines);
}

static void a_trace_line_of_many_bodies_is_whole(void **state) {
    (void)state;
    json_t *report = report_of("sim castle --trace trace --ticks 0");
    json_t *line = json_load_file("trace", 0, NULL);
    assert_near(json_array_size(json_object_get(line, "bodies")), number_at(report, "bodies"), 0);
    json_decref(line);
    json_decref(report);
}

static void bad_input_gets_one_line_and_status_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"sim", "SCENE is missing"},
        {"sim scene", "--ticks is missing"},
        {"sim scene --ticks ten", "--ticks: \"ten\" is not a whole number"},
        {"sim scene --tick 1", "did you mean --ticks?"},
        {"sim scene --ticks 1 --every 0", "--every: \"0\""},
        {"sim scene --ticks 1 --threads 0", "--threads: \"0\""},
        {"sim scene --ticks 1 --iterations 257", "--iterations: \"257\""},
        {"sim scene --ticks 1 --simd mmx", "\"mmx\" is not a back end; use auto"},
#ifdef __x86_64__
        {"sim scene --ticks 1 --simd neon", "\"neon\" does not run on this CPU"},
#endif
        {"sim castel --ticks 1", "castel: cannot read this scene: No such file or directory"},
        {"sim . --ticks 1", ".: cannot read this scene: Is a directory"},
        {"sim /dev/zero --ticks 1", "/dev/zero: is larger than the limit of 256 MiB"},
        {"sim a\x1b[2J\nb --ticks 1", "a?[2J?b: cannot read"},
        {"sim bad --ticks 1", "bad: bodies[0].shape: \"cube\" is not a shape"},
        {"sim scene --ticks 1 --trace no/trace", "no/trace: cannot write the trace"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(cases[i][0], 2, cases[i][1]);
}

static void a_refused_run_overwrites_nothing(void **state) {
    (void)state;
    assert_refused("sim scene --ticks 1 --trace ./scene", 2, "would overwrite the scene");
    assert_refused("sim bad --ticks 1 --trace scene", 2, "is not a shape");
    assert_refused("sim classic --ticks 1 --trace scene", 2, "other than a trace");
    char text[1024];
    read_file("scene", text, sizeof text);
    assert_string_equal(text, SCENE);
}

static void a_hosted_game_gives_up_a_trace_that_nobody_reads(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int idle_reader = open("pipe", O_RDWR | O_CLOEXEC);
    Run run = run_server("--bind 127.0.0.1 --port 0 --duration 0.7 --trace pipe");
    close(idle_reader);
    assert_int_equal(run.status, 1);
    assert_non_null(strstr(run.err, "its reader does not keep up"));
    assert_non_null(strstr(run.out, "\"ticks\""));
}

static void a_full_disk_fails_the_run_with_status_1(void **state) {
    (void)state;
    assert_refused("sim scene --ticks 1 --trace /dev/full", 1, "No space left on device");
}

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    Run help = run_server("sim --help"), version = run_server("sim --version");
    assert_non_null(strstr(help.out, "Usage: topple-server sim SCENE --ticks N"));
    assert_string_equal(version.out, "topple-server " TOPPLE_VERSION "\n");
    assert_true(help.status == 0 && version.status == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_report_says_what_was_run, write_scenes, leave_folder),
        cmocka_unit_test_setup_teardown(the_trace_has_the_first_every_kth_and_the_last_tick,
                                        write_scenes, leave_folder),
        cmocka_unit_test_setup_teardown(the_trace_has_exact_bodies_and_a_shot_at_its_muzzle,
                                        write_scenes, leave_folder),
        cmocka_unit_test_setup_teardown(a_trace_line_of_many_bodies_is_whole, write_scenes,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(the_report_counts_whole_and_broken_bonds, write_scenes,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(bad_input_gets_one_line_and_status_2, write_scenes,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(a_refused_run_overwrites_nothing, write_scenes,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(a_hosted_game_gives_up_a_trace_that_nobody_reads,
                                        write_scenes, leave_folder),
        cmocka_unit_test_setup_teardown(a_full_disk_fails_the_run_with_status_1, write_scenes,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(help_and_version_go_to_standard_output, write_scenes,
                                        leave_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
