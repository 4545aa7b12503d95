// Recording into a folder.
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/system/clock.h"
#include "server/timeline/recording/recorder.h"
#include "server/timeline/recording/recording_folder.h"
#include "tests/process/process.h"
#include "tests/server/app/program.h"
#include "tests/server/timeline/recording/sample.h"

#define OLD(day) "games/topple-200101" day "T000000.000Z.topple"

static Recorder *begin(uint64_t limit, Nanoseconds period, Game *game) {
    Error error;
    Recorder *recorder = recorder_open_folder("games/", limit, period, &error);
    if (!recorder) fail_msg("%s", error.message);
    *game = sample_game((GameOptions){0});
    recorder_begin_world(recorder, &SAMPLE_SCENE, game);
    return recorder;
}

static void step(Recorder *recorder, Game *game) {
    Error error;
    game_step(game, NULL);
    if (!recorder_tick(recorder, game, NULL, &error)) fail_msg("%s", error.message);
}

static void end(Recorder *recorder, Game *game) {
    Error error;
    recorder_end_world(recorder, game);
    if (!recorder_close(recorder, &error)) fail_msg("%s", error.message);
    game_destroy(game);
}

/// Sorted by name. It is valid until the next call.
static const glob_t *recordings(void) {
    static glob_t found;
    globfree(&found);
    glob("games/topple-*Z.topple", 0, NULL, &found);
    return &found;
}

static uint64_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static json_t *replay(const char *path) {
    char arguments[256];
    snprintf(arguments, sizeof arguments, "replay %s --trace trace --every 1000000", path);
    Run run = run_server(arguments);
    if (run.status != 0) fail_msg("%s", run.err);
    json_t *report = json_loads(run.out, 0, NULL);
    assert_true(json_is_true(json_object_get(report, "complete")));
    return report;
}

static void each_start_has_a_file_that_is_named_in_utc(void **state) {
    (void)state;
    setenv("TZ", "EAST-13", 1);
    tzset();
    time_t before = time(NULL);
    for (int ticks = 1; ticks <= 3; ticks++) {
        Game game;
        Recorder *recorder = begin(0, RECORDER_PERIOD, &game);
        for (int i = 0; i < ticks; i++) step(recorder, &game);
        end(recorder, &game);
    }
    assert_true(recorder_close(recorder_open_folder("games", 0, SECOND, &(Error){0}), &(Error){0}));
    const glob_t *files = recordings();
    assert_int_equal(files->gl_pathc, 3);
    for (size_t i = 0; i < 3; i++) {
        struct tm utc = {0};
        assert_non_null(strptime(files->gl_pathv[i], "games/topple-%Y%m%dT%H%M%S", &utc));
        assert_in_range(timegm(&utc), before, time(NULL) + 1);
        json_t *report = replay(files->gl_pathv[i]);
        assert_near(number_at(report, "ticks"), i + 1, 0);
        assert_true(json_is_true(json_object_get(report, "verified")));
        json_decref(report);
    }
}

static void each_period_has_a_file_that_takes_up_where_the_last_ended(void **state) {
    (void)state;
    Game game, truth = sample_game((GameOptions){0});
    Recorder *recorder = begin(0, 20 * MILLISECOND, &game);
    for (Nanoseconds limit = patience_begin(); recordings()->gl_pathc < 4; step(recorder, &game))
        assert_true(patience_lasts(limit));
    uint64_t ticks = game.tick;
    end(recorder, &game);

    const glob_t *files = recordings();
    for (size_t i = 0; i < files->gl_pathc; i++) {
        json_t *report = replay(files->gl_pathv[i]), *lines = read_trace();
        assert_int_equal(json_is_true(json_object_get(report, "verified")), i == 0);
        assert_near(number_at(json_array_get(lines, 0), "tick"), truth.tick, 0);
        assert_vec3_near(vector_at(entry(lines, 0, "bodies", SAMPLE_BALL), "position"),
                         game_entity_state(&truth, SAMPLE_BALL).pose.position, 0.001);
        for (int left = (int)number_at(report, "ticks"); left > 0; left--) game_step(&truth, NULL);
        json_decref(report);
        json_decref(lines);
    }
    assert_int_equal(truth.tick, ticks);
    game_destroy(&truth);
}

static void make_file(const char *path, off_t size) {
    write_file(path, "");
    assert_int_equal(truncate(path, size), 0);
}

static void a_limit_deletes_the_oldest_recordings_and_nothing_else(void **state) {
    (void)state;
    assert_int_equal(mkdir("games", 0700), 0);
    const char *kept[] = {OLD("05"), OLD("06"), "games/game.topple", OLD("01") ".keep",
                          "games/topple-2001010xT000000.000Z.topple"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) make_file(kept[i], 100000);
    make_file(OLD("03"), 100000);
    make_file(OLD("04"), 100000);
    assert_int_equal(symlink("game.topple", OLD("01")), 0);
    assert_int_equal(mkdir(OLD("02"), 0700), 0);
    Game game;
    end(begin(250000, RECORDER_PERIOD, &game), &game);
    for (size_t i = 0; i < COUNT_OF(kept); i++) assert_int_equal(size_of(kept[i]), 100000);
    assert_true(access(OLD("01"), F_OK) == 0 && access(OLD("02"), F_OK) == 0);
    assert_true(access(OLD("03"), F_OK) != 0 && access(OLD("04"), F_OK) != 0);
}

static void no_limit_deletes_a_file_that_is_being_written(void **state) {
    (void)state;
    Game first_game, game;
    Recorder *first = begin(1, RECORDER_PERIOD, &first_game);
    for (Nanoseconds limit = patience_begin(); size_of(recordings()->gl_pathv[0]) == 0;)
        assert_true(patience_lasts(limit));
    end(begin(1, RECORDER_PERIOD, &game), &game);
    assert_int_equal(recordings()->gl_pathc, 2);
    end(first, &first_game);
    assert_int_equal(recordings()->gl_pathc, 1);
}

static uint64_t newest_mebibytes(void) {
    const glob_t *files = recordings();
    return size_of(files->gl_pathv[files->gl_pathc - 1]) >> 20;
}

static void a_busy_hour_stays_within_the_limit(void **state) {
    (void)state;
    enum { MIB = 1 << 20, LIMIT = 40 * MIB };
    SceneText large = {SAMPLE_SCENE.name, memset(memory_allocate(MIB, 1), ' ', MIB), MIB};
    memcpy(large.text, SAMPLE_SCENE.text, SAMPLE_SCENE.size);
    Game game;
    Recorder *recorder = begin(LIMIT, RECORDER_PERIOD, &game);
    for (int world = 0; world < 48; world++) {
        uint64_t before = newest_mebibytes();
        recorder_begin_world(recorder, &large, &game);
        for (Nanoseconds limit = patience_begin(); newest_mebibytes() == before;)
            assert_true(patience_lasts(limit));  // for the disk, whose speed is not the subject
    }
    end(recorder, &game);
    free(large.text);
    const glob_t *files = recordings();
    uint64_t total = 0;
    for (size_t i = 0; i < files->gl_pathc; i++) total += size_of(files->gl_pathv[i]);
    assert_in_range(total, LIMIT / 2, LIMIT);
    json_t *report = replay(files->gl_pathv[0]);
    assert_true(json_is_true(json_object_get(report, "verified")));
    json_decref(report);
}

static void a_limit_needs_its_unit(void **state) {
    (void)state;
    uint64_t bytes;
    Error error;
    assert_true(recording_folder_parse_limit("500M", &bytes, &error) && bytes == 524288000);
    assert_true(recording_folder_parse_limit("1.5gb", &bytes, &error) && bytes == 1610612736);
    const char *bad[] = {"", "500", "M", "0M", "-1G", "nanG", "1e30T", "5X", "5Mega"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(recording_folder_parse_limit(bad[i], &bytes, &error));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_start_has_a_file_that_is_named_in_utc),
        IN_FOLDER(each_period_has_a_file_that_takes_up_where_the_last_ended),
        IN_FOLDER(a_limit_deletes_the_oldest_recordings_and_nothing_else),
        IN_FOLDER(no_limit_deletes_a_file_that_is_being_written),
        IN_FOLDER(a_busy_hour_stays_within_the_limit),
        cmocka_unit_test(a_limit_needs_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
