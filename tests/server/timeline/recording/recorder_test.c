#include "server/timeline/recording/recorder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/system/clock.h"
#include "server/timeline/recording/spool.h"
#include "tests/server/app/program.h"
#include "tests/server/timeline/recording/sample.h"

static Recorder *begin(const char *path, RecorderMode mode, Game *game) {
    Error error;
    Recorder *recorder = recorder_open(path, mode, &error);
    if (!recorder) fail_msg("%s", error.message);
    *game = sample_game((GameOptions){0});
    recorder_begin_world(recorder, &SAMPLE_SCENE, game);
    return recorder;
}

/// Returns how many failures were reported.
static int record_ticks(Recorder *recorder, Game *game, int ticks, Error *error) {
    int failures = 0;
    for (int i = 0; i < ticks; i++) {
        game_step(game, NULL);
        failures += !recorder_tick(recorder, game, NULL, error);
    }
    return failures;
}

static double ticks_replayed(const char *arguments) {
    Run run = run_server(arguments);
    assert_int_equal(run.status, 0);
    json_t *report = json_loads(run.out, 0, NULL);
    double ticks = number_at(report, "ticks");
    json_decref(report);
    return ticks;
}

/// The disk is written by another thread. Returns the ticks once there are any beyond `ticks`.
static double await_ticks_beyond(const char *arguments, double ticks) {
    for (int i = 0; i < 1000; i++) {
        if (run_server(arguments).status == 0 && ticks_replayed(arguments) > ticks)
            return ticks_replayed(arguments);
        clock_sleep_until(clock_now() + 10 * MILLISECOND);
    }
    return ticks;
}

static void a_file_that_exists_is_left_alone_and_an_unused_one_is_removed(void **state) {
    (void)state;
    Error error;
    write_file("precious", "keep");
    assert_null(recorder_open("precious", RECORDER_LIVE, &error));
    assert_non_null(strstr(error.message, "precious: already exists"));
    char text[8];
    read_file("precious", text, sizeof text);
    assert_string_equal(text, "keep");

    assert_int_equal(symlink("target", "link"), 0);
    assert_null(recorder_open("link", RECORDER_LIVE, &error));
    assert_true(recorder_close(recorder_open("unused", RECORDER_BLOCKING, &error), &error));
    assert_int_equal(access("unused", F_OK), -1);
}

static void all_but_the_last_second_is_in_the_file_while_it_is_open(void **state) {
    (void)state;
    Game game;
    Error error;
    Recorder *recorder = begin("open", RECORDER_BLOCKING, &game);
    assert_int_equal(record_ticks(recorder, &game, 179, &error), 0);
    assert_near(await_ticks_beyond("replay open", 60), 120, 0);
    recorder_end_world(recorder, &game);
    assert_true(recorder_close(recorder, &error));
    assert_near(ticks_replayed("replay open"), 179, 0);
    game_destroy(&game);
}

static void a_slow_game_is_written_each_real_second(void **state) {
    (void)state;
    Game game;
    Error error;
    Recorder *recorder = begin("slow", RECORDER_LIVE, &game);
    record_ticks(recorder, &game, 3, &error);
    clock_sleep_until(clock_now() + SECOND);
    record_ticks(recorder, &game, 1, &error);
    assert_near(await_ticks_beyond("replay slow", 0), 4, 0);
    assert_near(ticks_replayed("replay slow --keyframes"), 4, 0);
    recorder_close(recorder, &error);
    game_destroy(&game);
}

/// SIGXFSZ is left to its default, which would end this program.
static void a_full_disk_is_reported_once_and_what_was_written_replays(void **state) {
    (void)state;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2500, before.rlim_max}), 0);
    Game game;
    Error error;
    Recorder *recorder = begin("full", RECORDER_BLOCKING, &game);
    int failures = record_ticks(recorder, &game, 1200, &error);
    recorder_end_world(recorder, &game);
    failures += !recorder_close(recorder, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);

    assert_int_equal(failures, 1);
    assert_non_null(strstr(error.message, "full: the recording has stopped: File too large"));
    assert_between(ticks_replayed("replay full"), 60, 1140);
    game_destroy(&game);
}

static int spool_block(Spool *spool, bool may_wait) {
    Bytes block = {0};
    array_resize(&block, 1 << 16);
    int failure = spool_write(spool, &block, may_wait);
    array_free(&block);
    return failure;
}

static void a_disk_that_hangs_holds_up_neither_a_write_nor_the_end(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_true(fcntl(ends[1], F_SETPIPE_SZ, 4096) > 0);
    Spool *spool = spool_start(ends[1], 4 << 16, NULL);
    size_t accepted = 0;
    while (accepted < 100 && spool_block(spool, false) == 0) accepted++;
    assert_in_range(accepted, 4, 5);  // a pipe may hold one
    assert_int_equal(spool_block(spool, true), SPOOL_TOO_SLOW);
    assert_int_equal(spool_finish(spool, 10 * MILLISECOND), SPOOL_TOO_SLOW);

    // When it comes back, it gets all that was accepted.
    size_t total = 0;
    char bytes[4096];
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;) total += (size_t)size;
    assert_int_equal(total, accepted << 16);
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_exists_is_left_alone_and_an_unused_one_is_removed),
        cmocka_unit_test(a_disk_that_hangs_holds_up_neither_a_write_nor_the_end),
        cmocka_unit_test(all_but_the_last_second_is_in_the_file_while_it_is_open),
        cmocka_unit_test(a_slow_game_is_written_each_real_second),
        cmocka_unit_test(a_full_disk_is_reported_once_and_what_was_written_replays),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
