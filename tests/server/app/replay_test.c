// `topple-server replay` as a user runs it.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/server/app/program.h"
#include "tests/server/timeline/recording/sample.h"

static void save(Bytes bytes) {
    FILE *file = fopen("game", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.items, 1, bytes.count, file), bytes.count);
    fclose(file);
    array_free(&bytes);
}

/// A recording of 130 ticks, with one byte of a chunk's body changed and the checks made to fit.
static Bytes altered(uint32_t type, int index, size_t at, uint8_t flip) {
    Bytes file = sample_recording(130);
    file.items[sample_find_chunk(&file, type, index) + CHUNK_HEAD_BYTES + at] ^= flip;
    sample_repair_checks(&file);
    return file;
}

static json_t *report_with_message(const char *arguments, int status, const char *words) {
    Run run = run_server(arguments);
    if (!strstr(run.err, words)) fail_msg("wanted \"%s\" in: %s", words, run.err);
    assert_int_equal(run.status, status);
    json_t *report = json_loads(run.out, 0, NULL);
    assert_non_null(report);
    return report;
}

static void the_report_has_all_the_ticks_and_the_last_worlds_hash(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, 70);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, sample_add_world(&writer, (GameOptions){0}, 65));
    save(sample_finish(&writer));

    json_t *report = report_of("replay game --threads 3 --simd portable");
    assert_near(number_at(report, "ticks"), 135, 0);
    assert_near(number_at(report, "worlds"), 2, 0);
    assert_near(number_at(report, "threads"), 3, 0);
    assert_string_equal(json_string_value(json_object_get(report, "hash")), hash);
    assert_true(json_is_true(json_object_get(report, "verified")));
    assert_true(json_is_true(json_object_get(report, "complete")));
    json_decref(report);
}

static void until_a_player_fires_the_trace_is_that_of_sim(void **state) {
    (void)state;
    save(sample_recording(50));
    write_file("scene", SAMPLE_SCENE.text);
    json_decref(report_of("sim scene --ticks 50 --trace trace --every 20"));
    json_t *expected = read_trace();
    json_decref(report_of("replay game --trace trace --every 20"));
    json_t *lines = read_trace();
    assert_int_equal(json_array_size(lines), 4);
    assert_true(json_equal(lines, expected));
    json_decref(lines);
    json_decref(expected);
}

static void a_hash_that_differs_is_named_with_status_1(void **state) {
    (void)state;
    save(altered(CHUNK_TICKS, 1, 2, 1));
    json_t *report = report_with_message("replay game", 1, "game: the hash differs at tick 120 ");
    assert_near(number_at(report, "ticks"), 120, 0);
    assert_true(json_is_false(json_object_get(report, "verified")));
    json_decref(report);
}

static void a_missing_end_is_said_and_is_no_failure(void **state) {
    (void)state;
    Bytes file = sample_recording(130);
    file.count = sample_find_chunk(&file, CHUNK_TICKS, 2) + 30;
    save(file);
    json_t *report = report_with_message("replay game", 0, "the end is missing");
    assert_near(number_at(report, "ticks"), 120, 0);
    assert_true(json_is_false(json_object_get(report, "complete")));
    json_decref(report);
}

static void another_simulation_version_is_played_from_its_keyframes(void **state) {
    (void)state;
    save(altered(CHUNK_HEAD, 0, 1, 0x40));
    json_t *report = report_with_message("replay game --trace trace --every 63 --from 60", 0,
                                         "keyframes are played");
    assert_near(number_at(report, "ticks"), 130, 0);
    assert_true(json_is_false(json_object_get(report, "verified")));
    assert_null(json_object_get(report, "hash"));
    json_t *lines = read_trace();
    assert_int_equal(json_array_size(lines), 4);  // ticks 60, 63, 126 and 130
    assert_near(number_at(json_array_get(lines, 1), "tick"), 63, 0);
    assert_vec3_near(vector_at(entry(lines, 0, "bodies", SAMPLE_BALL), "position"),
                     vec3(-9, 15.095f, 0), 0.02);
    assert_string_equal(json_string_value(json_object_get(entry(lines, 1, "shots", 2), "type")),
                        "laser");
    json_decref(lines);
    json_decref(report);
}

static void assert_verified_from(json_t *report, bool is_verified, int tick) {
    assert_near(number_at(report, "ticks"), 135, 0);
    assert_near(number_at(report, "worlds"), 2, 0);
    assert_int_equal(json_is_true(json_object_get(report, "verified")), is_verified);
    assert_near(number_at(report, "verified_from"), tick, 0);
    json_decref(report);
}

static void worlds_before_from_are_not_stepped(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, 70);
    sample_add_world(&writer, (GameOptions){0}, 65);
    Bytes file = sample_finish(&writer);
    file.items[sample_find_chunk(&file, CHUNK_TICKS, 0) + CHUNK_HEAD_BYTES + 2] ^= 1;
    sample_repair_checks(&file);
    save(file);
    json_decref(report_with_message("replay game --from 69", 1, "the hash differs at tick 60 "));
    assert_verified_from(report_of("replay game --from 70"), true, 70);
    assert_verified_from(report_of("replay game --from 100 --trace trace --every 99"), true, 70);
    json_t *lines = read_trace();
    assert_near(number_at(json_array_get(lines, 0), "tick"), 30, 0);
    json_decref(lines);
}

static void a_file_that_begins_mid_world_is_verified_from_its_next_world(void **state) {
    (void)state;
    save(sample_continued_recording(100, 70, 65));
    const char *warning = "begins in the middle of a world";
    assert_verified_from(report_with_message("replay game --trace trace --every 999", 0, warning),
                         false, 70);
    json_t *lines = read_trace();
    assert_near(number_at(json_array_get(lines, 0), "tick"), 100, 0);
    assert_int_equal(json_array_size(json_object_get(json_array_get(lines, 0), "shots")), 4);
    json_decref(lines);
    assert_verified_from(report_with_message("replay game --from 69", 0, warning), false, 70);
    assert_verified_from(report_of("replay game --from 70"), true, 70);
    json_t *report = report_of("replay game --keyframes --from 80");
    assert_null(json_object_get(report, "verified_from"));
    json_decref(report);
}

static void bad_input_gets_one_line_and_status_2(void **state) {
    (void)state;
    write_file("text", "{\"bodies\": []}");
    save(sample_recording(5));
    assert_refused("replay", 2, "RECORDING");
    assert_refused("replay absent", 2, "absent: cannot read this recording: No such file");
    assert_refused("replay .", 2, "Is a directory");
    assert_refused("replay text", 2, "text: is not a recording");
    assert_refused("replay game --trace ./game", 2, "would overwrite this recording");
    assert_refused("replay game --trace r.csv", 2, "only topple-server sim writes CSV");
    assert_refused("replay game --from 6", 2, "ends at tick 5");
    assert_refused("replay game --iterations 3", 2, "--iterations");

    Bytes file = sample_recording(130);
    file.items[sample_find_chunk(&file, CHUNK_TICKS, 1) + 5] ^= 1;
    save(file);
    assert_refused("replay game", 2, "after tick 120: a chunk is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_has_all_the_ticks_and_the_last_worlds_hash),
        cmocka_unit_test(until_a_player_fires_the_trace_is_that_of_sim),
        cmocka_unit_test(a_hash_that_differs_is_named_with_status_1),
        cmocka_unit_test(a_missing_end_is_said_and_is_no_failure),
        cmocka_unit_test(another_simulation_version_is_played_from_its_keyframes),
        cmocka_unit_test(worlds_before_from_are_not_stepped),
        cmocka_unit_test(a_file_that_begins_mid_world_is_verified_from_its_next_world),
        cmocka_unit_test(bad_input_gets_one_line_and_status_2),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
