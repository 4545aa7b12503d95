// Pausing, slow motion, rewinding and lessons.
#include "tests/server/lab/rig.h"

#define assert_time(rig, at, from, to)                                                             \
    do {                                                                                           \
        assert_int_equal((rig)->tick_result.time.tick, at);                                        \
        assert_int_equal((rig)->tick_result.time.first, from);                                     \
        assert_int_equal((rig)->tick_result.time.last, to);                                        \
    } while (0)

/// Keeps the wall on the move, and notes the hash at each tick.
static void run_siege(Rig *rig, uint64_t *hashes, int ticks) {
    hashes[0] = game_hash(&rig->game);
    for (int tick = 0; tick < ticks; tick++) {
        if (tick % 47 == 10) rig_fire(rig, (float)(tick % 5) * 0.3f - 0.6f);
        rig_run(rig, 1);
        hashes[tick + 1] = game_hash(&rig->game);
    }
}

static void an_unused_lab_only_steps_and_keeps_nothing(void **state) {
    Rig *rig = *state;
    rig->audience = (Audience){0};
    Game plain = {0};
    game_copy(&plain, &rig->game);
    run_ticks(&plain, 100);
    rig_run(rig, 100);
    assert_int_equal(game_hash(&rig->game), game_hash(&plain));
    assert_time(rig, 100, 100, 100);
    assert_int_equal(rig->lab.live.history.checkpoints.list.capacity, 0);
    assert_false(rig_try(rig, (LabRequest){LAB_STEP, .ticks = -1}, NO_ENTITY));
    game_destroy(&plain);
}

static void every_tick_has_the_same_bits_backwards_and_forwards(void **state) {
    Rig *rig = *state;
    uint64_t hashes[201];
    run_siege(rig, hashes, 200);
    for (int tick = 199; tick >= 0; tick--) {
        rig_ask(rig, (LabRequest){LAB_STEP, .ticks = -1});
        assert_int_equal(rig->tick_result.change, TICK_JUMPED);
        assert_int_equal(game_hash(&rig->game), hashes[tick]);
    }
    rig_ask(rig, (LabRequest){LAB_STEP, .ticks = 1});
    assert_int_equal(rig->tick_result.change, TICK_STEPPED);
    assert_near(rig->tick_result.speed, 0, 0);
    rig_seek(rig, 133);
    assert_int_equal(game_hash(&rig->game), hashes[133]);
    rig_seek(rig, 5);
    for (int tick = 6; tick <= 200; tick++) {
        rig_play(rig, 1);
        assert_false(rig->is_new_step);
        assert_int_equal(game_hash(&rig->game), hashes[tick]);
    }
    rig_run(rig, 1);
    assert_true(rig->is_new_step);
    assert_time(rig, 201, 0, 201);
}

static void the_window_reaches_thirty_seconds_back_and_no_further(void **state) {
    Rig *rig = *state;
    enum { TICKS = 2 * REWIND_TICKS + 17, FIRST = TICKS - 30 * 60 };
    static uint64_t hashes[TICKS + 1];
    run_siege(rig, hashes, TICKS);
    assert_at_most(rig->lab.live.history.checkpoints.list.count,
                   (double)REWIND_TICKS / LIVE_CHECKPOINT_SPACING + 3);
    assert_at_most(rig->lab.live.history.journal.count, 40);
    rig_seek(rig, 0);
    assert_time(rig, FIRST, FIRST, TICKS);
    assert_int_equal(game_hash(&rig->game), hashes[FIRST]);
    rig_seek(rig, MAX_LAB_TICK);
    assert_int_equal(game_hash(&rig->game), hashes[TICKS]);
}

static void a_large_world_keeps_within_the_budget_and_the_whole_window(void **state) {
    (void)state;
    Game game = load_game("{'builders': [{'build': 'grid', 'count': [100, 1, 100],"
                          " 'body': {'shape': 'sphere', 'radius': 0.5, 'static': true}}]}");
    History history;
    history_start(&history, &game, LIVE_CHECKPOINT_SPACING);
    for (int tick = 0; tick < REWIND_TICKS + 400; tick++) {
        game_step(&game, NULL);
        history_add_step(&history, &game, NULL);
        // With the spare, and the one that a seek steps.
        size_t copies =
            history.checkpoints.list.count + (history.checkpoints.spare.world != NULL) + 1;
        assert_at_most(copies * checkpoint_bytes(&game), CHECKPOINT_BUDGET_BYTES);
    }
    while (!history_seek(&history, &game, 400)) assert_int_equal(game.tick, REWIND_TICKS + 400);
    assert_int_equal(game.tick, 400);
    history_free(&history);
    game_destroy(&game);
}

static void a_long_seek_is_spread_out_and_shows_the_old_world_meanwhile(void **state) {
    Rig *rig = *state;
    uint64_t hashes[101];
    run_siege(rig, hashes, 100);
    assert_true(rig_try(rig, (LabRequest){LAB_SEEK, .tick = 59}, NO_ENTITY));
    rig_run(rig, 1);
    assert_true(rig_status(rig).lab.is_seeking);
    assert_int_equal(rig->tick_result.change, TICK_STILL);
    assert_int_equal(game_hash(&rig->game), hashes[100]);
    rig_fire(rig, 30);  // it waits
    rig_run(rig, 1);
    assert_int_equal(game_hash(&rig->game), hashes[59]);
    rig_run(rig, 1);
    assert_time(rig, 59, 0, 59);
}

static void a_shot_after_a_rewind_ends_the_future(void **state) {
    Rig *rig = *state;
    uint64_t hashes[151];
    run_siege(rig, hashes, 150);
    rig_seek(rig, 95);
    rig_seek(rig, 40);
    Game expected = {0};
    game_copy(&expected, &rig->game);
    rig_fire(rig, 0.5f);
    rig_play(rig, 1);
    assert_time(rig, 41, 0, 41);
    game_step(&expected, &rig->lab.live.new_step);
    run_ticks(&expected, 57);

    rig_run(rig, 100);
    rig_seek(rig, 98);
    assert_int_equal(game_hash(&rig->game), game_hash(&expected));
    assert_int_not_equal(game_hash(&rig->game), hashes[98]);
    game_destroy(&expected);
}

static void a_shot_in_a_pause_waits_at_the_muzzle_even_through_a_rewind(void **state) {
    Rig *rig = *state;
    rig_ask(rig, (LabRequest){LAB_STEP, .ticks = 20});
    assert_time(rig, 20, 0, 20);
    rig_fire(rig, 0);
    rig_run(rig, 1);
    assert_int_equal(rig->tick_result.change, TICK_JUMPED);
    rig_run(rig, 9);
    assert_int_equal(rig->tick_result.change, TICK_STILL);
    assert_vec3_near(game_entity_state(&rig->game, WALL_BODIES).pose.position, vec3(0, 1.7f, 6), 0);

    rig_seek(rig, 10);
    assert_int_equal(rig->game.entities.live_shots.count, 0);
    rig_seek(rig, 20);
    rig_run(rig, 2);
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    rig_play(rig, 1);
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    assert_int_equal(rig->lab.live.new_step.count, 1);
}

static void slow_motion_shows_each_step_in_equal_parts(void **state) {
    Rig *rig = *state;
    assert_true(rig_try(rig, (LabRequest){LAB_SLOW, .slowness = 4}, NO_ENTITY));
    for (int i = 0; i < 10; i++) {
        rig_run(rig, 1);
        const TickResult *shown = &rig->tick_result;
        assert_int_equal(shown->change, i % 4 == 0 ? TICK_STEPPED : TICK_STILL);
        assert_near((float)shown->time.tick - 1 + shown->fraction, (i + 1) / 4.0, 1e-6);
        assert_near(shown->speed, 0.25, 0);
    }
}

static void a_pause_and_its_history_end_when_nobody_is_left_to_use_them(void **state) {
    Rig *rig = *state;
    rig_run(rig, 50);
    rig_ask(rig, (LabRequest){LAB_SLOW, .slowness = 8});
    rig_seek(rig, 20);
    rig->audience = (Audience){0};
    rig_run(rig, 40);
    assert_time(rig, 60, 60, 60);
}

static void a_lesson_waits_for_someone_and_acts_at_its_ticks_each_time(void **state) {
    Rig *rig = *state;
    rig->game.lesson = (Lesson){3,
                                {{0, .part.number = 1},
                                 {10, .part.number = 2, .pauses = true, .iterations = 2},
                                 {12, .part.number = 3, .slowness = 4}}};
    lab_create(&rig->lab, &rig->game, rig->lab.live.options);
    rig->audience = (Audience){.wants_history = true};
    rig_run(rig, 30);
    assert_time(rig, 0, 0, 0);
    assert_int_equal(rig_status(rig).lesson->number, 1);

    rig->audience.is_anyone_here = true;
    for (int round = 0; round < 2; round++) {
        rig_play(rig, 30);
        assert_int_equal(rig->tick_result.time.tick, 10);
        assert_true(rig_status(rig).is_paused_by_lesson);
        assert_int_equal(rig_status(rig).lesson->number, 2);
        rig_play(rig, 2 + 8);
        assert_time(rig, 14, 0, 14);
        assert_int_equal(rig->game.world_settings.iterations, 2);

        rig_seek(rig, 3);
        assert_int_equal(rig_status(rig).lesson->number, 1);
        assert_int_equal(rig->game.world_settings.iterations, 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_RIG(an_unused_lab_only_steps_and_keeps_nothing),
        ON_RIG(every_tick_has_the_same_bits_backwards_and_forwards),
        ON_RIG(the_window_reaches_thirty_seconds_back_and_no_further),
        cmocka_unit_test(a_large_world_keeps_within_the_budget_and_the_whole_window),
        ON_RIG(a_long_seek_is_spread_out_and_shows_the_old_world_meanwhile),
        ON_RIG(a_shot_after_a_rewind_ends_the_future),
        ON_RIG(a_shot_in_a_pause_waits_at_the_muzzle_even_through_a_rewind),
        ON_RIG(slow_motion_shows_each_step_in_equal_parts),
        ON_RIG(a_pause_and_its_history_end_when_nobody_is_left_to_use_them),
        ON_RIG(a_lesson_waits_for_someone_and_acts_at_its_ticks_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
