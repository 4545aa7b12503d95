// Pausing, slow motion, rewinding and lessons.
#include "tests/server/lab/bench.h"

#define assert_time(bench, at, from, to)                                                           \
    do {                                                                                           \
        assert_int_equal((bench)->showing.time.tick, at);                                          \
        assert_int_equal((bench)->showing.time.first, from);                                       \
        assert_int_equal((bench)->showing.time.last, to);                                          \
    } while (0)

/// Keeps the wall on the move, and notes the hash at each tick.
static void run_siege(Bench *bench, uint64_t *hashes, int ticks) {
    hashes[0] = game_hash(&bench->game);
    for (int tick = 0; tick < ticks; tick++) {
        if (tick % 47 == 10) bench_fire(bench, (float)(tick % 5) * 0.3f - 0.6f);
        bench_run(bench, 1);
        hashes[tick + 1] = game_hash(&bench->game);
    }
}

static void an_unused_lab_only_steps_and_keeps_nothing(void **state) {
    Bench *bench = *state;
    bench->audience = (Audience){0};
    Game plain = {0};
    game_copy(&plain, &bench->game);
    run_ticks(&plain, 100);
    bench_run(bench, 100);
    assert_int_equal(game_hash(&bench->game), game_hash(&plain));
    assert_time(bench, 100, 100, 100);
    assert_int_equal(bench->lab.history.snapshots.capacity, 0);
    assert_false(bench_try(bench, (LabRequest){LAB_STEP, .ticks = -1}, NO_ENTITY));
    game_destroy(&plain);
}

static void every_tick_has_the_same_bits_backwards_and_forwards(void **state) {
    Bench *bench = *state;
    uint64_t hashes[201];
    run_siege(bench, hashes, 200);
    for (int tick = 199; tick >= 0; tick--) {
        bench_ask(bench, (LabRequest){LAB_STEP, .ticks = -1});
        assert_int_equal(bench->showing.news, SHOWING_JUMPED);
        assert_int_equal(game_hash(&bench->game), hashes[tick]);
    }
    bench_ask(bench, (LabRequest){LAB_STEP, .ticks = 1});
    assert_int_equal(bench->showing.news, SHOWING_STEPPED);
    assert_near(bench->showing.speed, 0, 0);
    bench_seek(bench, 133);
    assert_int_equal(game_hash(&bench->game), hashes[133]);
    bench_seek(bench, 5);
    for (int tick = 6; tick <= 200; tick++) {
        bench_play(bench, 1);
        assert_false(bench->lab.has_new_step);
        assert_int_equal(game_hash(&bench->game), hashes[tick]);
    }
    bench_run(bench, 1);
    assert_true(bench->lab.has_new_step);
    assert_time(bench, 201, 0, 201);
}

static void the_window_reaches_thirty_seconds_back_and_no_further(void **state) {
    Bench *bench = *state;
    enum { TICKS = 2 * REWIND_TICKS + 17, FIRST = TICKS - 30 * 60 };
    static uint64_t hashes[TICKS + 1];
    run_siege(bench, hashes, TICKS);
    assert_at_most(bench->lab.history.snapshots.count,
                   (double)REWIND_TICKS / LAB_SNAPSHOT_SPACING + 3);
    assert_at_most(bench->lab.history.journal.count, 40);
    bench_seek(bench, 0);
    assert_time(bench, FIRST, FIRST, TICKS);
    assert_int_equal(game_hash(&bench->game), hashes[FIRST]);
    bench_seek(bench, MAX_LAB_TICK);
    assert_int_equal(game_hash(&bench->game), hashes[TICKS]);
}

static void a_large_world_keeps_within_the_budget_and_the_whole_window(void **state) {
    (void)state;
    Game game = load_game("{'builders': [{'build': 'grid', 'count': [100, 1, 100],"
                          " 'body': {'shape': 'sphere', 'radius': 0.5, 'static': true}}]}");
    History history;
    history_start(&history, &game, LAB_SNAPSHOT_SPACING);
    for (int tick = 0; tick < REWIND_TICKS + 400; tick++) {
        game_step(&game, NULL);
        history_add_step(&history, &game, NULL);
        assert_at_most((history.snapshots.count + 1) * history_snapshot_bytes(&game),
                       HISTORY_BYTES);
    }
    while (!history_seek(&history, &game, 400)) assert_int_equal(game.tick, REWIND_TICKS + 400);
    assert_int_equal(game.tick, 400);
    history_free(&history);
    game_destroy(&game);
}

static void a_long_seek_is_spread_out_and_shows_the_old_world_meanwhile(void **state) {
    Bench *bench = *state;
    uint64_t hashes[101];
    run_siege(bench, hashes, 100);
    assert_true(bench_try(bench, (LabRequest){LAB_SEEK, .tick = 59}, NO_ENTITY));
    bench_run(bench, 1);
    assert_true(bench->lab.pace.is_seeking);
    assert_int_equal(bench->showing.news, SHOWING_STILL);
    assert_int_equal(game_hash(&bench->game), hashes[100]);
    bench_fire(bench, 30);  // it waits
    bench_run(bench, 1);
    assert_int_equal(game_hash(&bench->game), hashes[59]);
    bench_run(bench, 1);
    assert_time(bench, 59, 0, 59);
}

static void a_shot_after_a_rewind_ends_the_future(void **state) {
    Bench *bench = *state;
    uint64_t hashes[151];
    run_siege(bench, hashes, 150);
    bench_seek(bench, 95);
    bench_seek(bench, 40);
    Game expected = {0};
    game_copy(&expected, &bench->game);
    bench_fire(bench, 0.5f);
    bench_play(bench, 1);
    assert_time(bench, 41, 0, 41);
    game_step(&expected, &bench->lab.new_step);
    run_ticks(&expected, 57);

    bench_run(bench, 100);
    bench_seek(bench, 98);
    assert_int_equal(game_hash(&bench->game), game_hash(&expected));
    assert_int_not_equal(game_hash(&bench->game), hashes[98]);
    game_destroy(&expected);
}

static void a_shot_in_a_pause_waits_at_the_muzzle_even_through_a_rewind(void **state) {
    Bench *bench = *state;
    bench_ask(bench, (LabRequest){LAB_STEP, .ticks = 20});
    assert_time(bench, 20, 0, 20);
    bench_fire(bench, 0);
    bench_run(bench, 1);
    assert_int_equal(bench->showing.news, SHOWING_JUMPED);
    bench_run(bench, 9);
    assert_int_equal(bench->showing.news, SHOWING_STILL);
    assert_vec3_near(game_entity_state(&bench->game, WALL_BODIES).pose.position, vec3(0, 1.7f, 6),
                     0);

    bench_seek(bench, 10);
    assert_int_equal(bench->game.live_shots.count, 0);
    bench_seek(bench, 20);
    bench_run(bench, 2);
    assert_int_equal(bench->game.live_shots.count, 1);
    bench_play(bench, 1);
    assert_int_equal(bench->game.live_shots.count, 1);
    assert_int_equal(bench->lab.new_step.count, 1);
}

static void slow_motion_shows_each_step_in_equal_parts(void **state) {
    Bench *bench = *state;
    assert_true(bench_try(bench, (LabRequest){LAB_SLOW, .slowness = 4}, NO_ENTITY));
    for (int i = 0; i < 10; i++) {
        bench_run(bench, 1);
        const Showing *shown = &bench->showing;
        assert_int_equal(shown->news, i % 4 == 0 ? SHOWING_STEPPED : SHOWING_STILL);
        assert_near((float)shown->time.tick - 1 + shown->fraction, (i + 1) / 4.0, 1e-6);
        assert_near(shown->speed, 0.25, 0);
    }
}

static void a_pause_and_its_history_end_when_nobody_is_left_to_use_them(void **state) {
    Bench *bench = *state;
    bench_run(bench, 50);
    bench_ask(bench, (LabRequest){LAB_SLOW, .slowness = 8});
    bench_seek(bench, 20);
    bench->audience = (Audience){0};
    bench_run(bench, 40);
    assert_time(bench, 60, 60, 60);
}

static void a_lesson_waits_for_someone_and_acts_at_its_ticks_each_time(void **state) {
    Bench *bench = *state;
    bench->game.lesson = (Lesson){3,
                                  {{0, .part.number = 1},
                                   {10, .part.number = 2, .pauses = true, .iterations = 2},
                                   {12, .part.number = 3, .slowness = 4}}};
    lab_create(&bench->lab, &bench->game, bench->lab.hooks, true);
    bench->audience = (Audience){.wants_history = true};
    bench_run(bench, 30);
    assert_time(bench, 0, 0, 0);
    assert_int_equal(lab_lesson_part(&bench->lab)->number, 1);

    bench->audience.is_anyone_here = true;
    for (int round = 0; round < 2; round++) {
        bench_play(bench, 30);
        assert_int_equal(bench->showing.time.tick, 10);
        assert_true(bench->lab.is_paused_by_lesson);
        assert_int_equal(lab_lesson_part(&bench->lab)->number, 2);
        bench_play(bench, 2 + 8);
        assert_time(bench, 14, 0, 14);
        assert_int_equal(bench->game.laws.iterations, 2);

        bench_seek(bench, 3);
        assert_int_equal(lab_lesson_part(&bench->lab)->number, 1);
        assert_int_equal(bench->game.laws.iterations, 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BENCH(an_unused_lab_only_steps_and_keeps_nothing),
        ON_BENCH(every_tick_has_the_same_bits_backwards_and_forwards),
        ON_BENCH(the_window_reaches_thirty_seconds_back_and_no_further),
        cmocka_unit_test(a_large_world_keeps_within_the_budget_and_the_whole_window),
        ON_BENCH(a_long_seek_is_spread_out_and_shows_the_old_world_meanwhile),
        ON_BENCH(a_shot_after_a_rewind_ends_the_future),
        ON_BENCH(a_shot_in_a_pause_waits_at_the_muzzle_even_through_a_rewind),
        ON_BENCH(slow_motion_shows_each_step_in_equal_parts),
        ON_BENCH(a_pause_and_its_history_end_when_nobody_is_left_to_use_them),
        ON_BENCH(a_lesson_waits_for_someone_and_acts_at_its_ticks_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
