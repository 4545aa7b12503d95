// The rounds of each mode.
#include "tests/server/game/modes/table.h"

static void push_row(Table *table, uint32_t player, float x) {
    table_fire(table, player, SHOT_LASER, vec3(x, 0.8f, 3));
}

static void leave_all(Table *table) {
    scoreboard_leave(&table->referee.board, ADA);
    scoreboard_leave(&table->referee.board, BO);
}

static void sandbox_has_no_clock_no_end_and_no_long_cooldown(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 5);
    table_open(table, MODE_SANDBOX);
    push_row(table, ADA, 0);
    table_run(table, 2 * ROUND_TICKS);
    const Round *round = &table->referee.round;
    assert_int_equal(round->fallen, 5);
    assert_int_equal(round->phase, PHASE_PLAYING);
    assert_int_equal(round->phase_ends_at, 0);
    assert_int_equal(table->resets, 0);
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        assert_at_most(shot_spec(type)->cooldown_ticks, SECONDS(0.5));
}

static void a_rewind_takes_falls_back_and_playing_on_counts_them_once(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 5);
    table_open(table, MODE_SANDBOX);
    push_row(table, ADA, 0);
    table_run(table, 1);
    Game before = {0}, after = {0};
    game_copy(&before, &table->game);
    table_run(table, SECONDS(4));
    game_copy(&after, &table->game);

    const Game *jumps[] = {&before, &after, &before};
    for (int i = 0; i < 3; i++) {
        game_copy(&table->game, jumps[i]);
        referee_review(&table->referee, &table->game);
        assert_int_equal(table->referee.round.fallen, i == 1 ? 5 : 0);
        assert_int_equal(score_of(table, ADA), i == 1 ? 5 : 0);
    }
    Prop prop = {tp_sphere(0.5f), {5, 3, 0}, 1, NO_COLOUR, false};
    array_push(&table->commands, (GameCommand){GAME_COMMAND_SPAWN, .prop = prop});
    table_run(table, SECONDS(4));
    assert_int_equal(score_of(table, ADA), 5);
    assert_int_equal(table->referee.falls.total, 5);
    game_destroy(&before);
    game_destroy(&after);
}

/// One shot fells the row, and another is fired once the goal is reached.
static void play_par(Table *table, int misses) {
    for (int i = 0; i < misses; i++) push_row(table, BO, 100 + (float)i);
    push_row(table, ADA, 0);
    for (int tick = 0; table->referee.round.fallen < table->referee.round.goal; tick++) {
        assert_true(tick < ROUND_TICKS);
        table_run(table, 1);
    }
    push_row(table, BO, 100);
    table_run_until(table, PHASE_OVER);
}

static void par_counts_everyones_shots_waits_for_the_rest_and_keeps_the_best(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 20);
    table->scene.challenge.par = 2;
    table->scene.challenge.goal = 0.6f;
    table_open(table, MODE_PAR);
    assert_int_equal(table->referee.round.goal, 12);

    const char *results[] = {"Down in 2 shots, on par; a new best",
                             "Down in 5 shots, 3 over par; the best is 2",
                             "Down in 1 shot, 1 under par; a new best"};
    for (int i = 0; i < 3; i++) {
        play_par(table, (int[]){1, 4, 0}[i]);
        assert_int_equal(table->referee.round.fallen, 20);
        assert_string_equal(table->news.text, results[i]);
        assert_int_equal(table_run_until(table, PHASE_PLAYING), RESULT_TICKS);
        assert_int_equal(table->referee.round.shots, 0);
    }

    add_dominoes(table, 9, 1);
    table_reset(table);
    assert_int_equal(table->referee.round.best, 0);
    table->scene.bodies.count--;
    table_reset(table);
    assert_int_equal(table->referee.round.best, 1);
}

static void versus_counts_down_runs_its_time_names_the_winner_and_starts_again(void **state) {
    Table *table = *state;
    for (int row = 0; row < 3; row++) add_dominoes(table, 20 * (float)row, 4 + row);
    table_open(table, MODE_VERSUS);
    assert_near(table_run_until(table, PHASE_PLAYING), COUNTDOWN_TICKS, 1);
    push_row(table, ADA, 0);
    push_row(table, BO, 20);
    assert_int_equal(table_run_until(table, PHASE_OVER), ROUND_TICKS);
    assert_string_equal(table->news.text, "Bo wins with 5");

    push_row(table, ADA, 40);  // as if it had been in flight at the whistle
    table_run(table, RESULT_TICKS - 1);
    assert_int_equal(score_of(table, ADA), 4);
    table_run(table, 1);
    assert_int_equal(table->resets, 1);
    assert_int_equal(table->referee.round.phase, PHASE_COUNTDOWN);
    assert_int_equal(score_of(table, BO), 0);

    table_run_until(table, PHASE_PLAYING);
    push_row(table, BO, 40);
    table_run_until(table, PHASE_OVER);
    assert_string_equal(table->news.text, "Bo wins with 6, and has won 2 rounds");
}

static void versus_ends_early_when_all_is_down_and_may_be_a_tie(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 10);
    add_dominoes(table, 20, 10);
    table_open(table, MODE_VERSUS);
    table_run_until(table, PHASE_PLAYING);
    push_row(table, ADA, 0);
    push_row(table, BO, 20);
    assert_at_most(table_run_until(table, PHASE_OVER), ROUND_TICKS / 2.0);
    assert_string_equal(table->news.text, "Ada and Bo tie with 10");
}

static void an_empty_server_runs_no_round_until_someone_comes(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 3);
    table_open(table, MODE_VERSUS);
    table_run(table, 10);
    leave_all(table);
    table_run(table, 3 * DESERTED_TICKS);
    assert_int_equal(table->referee.round.phase, PHASE_COUNTDOWN);
    assert_int_equal(table->referee.round.phase_ends_at, 0);
    assert_int_equal(table->resets, 0);
    table_join(table, ADA, "Ada");
    assert_near(table_run_until(table, PHASE_PLAYING), COUNTDOWN_TICKS, 1);
}

static void a_deserted_round_waits_a_while_and_is_then_dropped_without_a_result(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 3);
    add_dominoes(table, 20, 3);
    table_open(table, MODE_VERSUS);
    table_run_until(table, PHASE_PLAYING);
    push_row(table, ADA, 0);
    table_run(table, 1);
    leave_all(table);
    table_run(table, SECONDS(10));
    table_join(table, BO, "Ada");
    assert_int_equal(score_of(table, BO), 3);
    leave_all(table);
    table_run(table, 3 * DESERTED_TICKS);
    assert_int_equal(table->resets, 1);
    assert_int_equal(table->referee.rounds_finished, 0);
}

static void the_status_counts_out_of_all_bodies_when_the_goal_is_passed(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 4);
    table_open(table, MODE_PAR);
    push_row(table, ADA, 0);
    while (table->referee.round.fallen < 4) table_run(table, 1);
    assert_string_equal(referee_describe(&table->referee, &table->game).text,
                        "par: 4 of 4 down after 1 shot; goal 2, par 3");
}

static void a_new_mode_begins_in_a_fresh_world(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 4);
    table_open(table, MODE_SANDBOX);
    push_row(table, ADA, 0);
    table_run(table, SECONDS(4));
    referee_set_mode(&table->referee, MODE_PAR);
    table_run(table, 2);
    assert_int_equal(score_of(table, ADA), 0);
    assert_string_equal(referee_describe(&table->referee, &table->game).text,
                        "par: 0 of 4 down after 0 shots; goal 2, par 3");
}

static void a_scene_with_nothing_to_fell_is_not_won_over_and_over(void **state) {
    Table *table = *state;
    table_open(table, MODE_PAR);
    table_run(table, ROUND_TICKS);
    assert_int_equal(table->referee.rounds_finished, 0);
}

enum { COLLAPSE_TICKS = 200, REWOUND_AT = 40 };

typedef struct {
    uint32_t fallen, total, ada, bo;
} Tally;

static Tally tally_of(const Table *table) {
    return (Tally){table->referee.round.fallen, table->referee.falls.total, score_of(table, ADA),
                   score_of(table, BO)};
}

static void assert_tally(const Table *table, Tally expected) {
    Tally tally = tally_of(table);
    assert_memory_equal(&tally, &expected, sizeof tally);
}

static void push_both_rows(Table *table) {
    push_row(table, ADA, 0);
    push_row(table, BO, 3);
}

/// The ball drops by itself, which is no fall.
static void a_tick_has_the_same_count_and_scores_however_it_is_reached(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 5);
    add_dominoes(table, 3, 8);
    add_body(table, tp_sphere(0.5f), vec3(-9, 4, 0));
    table_open(table, MODE_SANDBOX);
    push_both_rows(table);
    Tally straight[COLLAPSE_TICKS + 1] = {tally_of(table)};
    for (int tick = 1; tick <= COLLAPSE_TICKS; tick++) {
        table_run(table, 1);
        straight[tick] = tally_of(table);
    }
    assert_tally(table, (Tally){13, 14, 5, 8});
    assert_in_range(straight[REWOUND_AT].fallen, 1, 12);

    table_reset(table);
    push_both_rows(table);
    table_run(table, 1);
    Game early = {0};
    game_copy(&early, &table->game);
    for (int head = REWOUND_AT; head <= COLLAPSE_TICKS; head += REWOUND_AT) {
        while (table->game.tick < (uint64_t)head) {
            table_run(table, 1);
            assert_tally(table, straight[table->game.tick]);
        }
        game_copy(&table->game, &early);
        for (int tick = 2; tick <= head; tick++) {
            game_step(&table->game, NULL);
            if (tick % 7 > 2 && tick < head) continue;  // some jumps, and some steps
            referee_review(&table->referee, &table->game);
            assert_tally(table, straight[tick]);
        }
    }
    game_destroy(&early);
}

static void a_change_after_a_rewind_ends_the_falls_of_the_old_future(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 5);
    table_open(table, MODE_SANDBOX);
    Game start = {0};
    game_copy(&start, &table->game);
    push_row(table, ADA, 0);
    table_run(table, SECONDS(4));
    game_copy(&table->game, &start);
    referee_review(&table->referee, &table->game);
    table_run(table, SECONDS(4));
    referee_review(&table->referee, &table->game);
    assert_tally(table, (Tally){0, 5, 0, 0});
    push_row(table, BO, 0);
    table_run(table, SECONDS(4));
    assert_tally(table, (Tally){5, 5, 0, 5});
    game_destroy(&start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TABLE(a_rewind_takes_falls_back_and_playing_on_counts_them_once),
        ON_TABLE(sandbox_has_no_clock_no_end_and_no_long_cooldown),
        ON_TABLE(par_counts_everyones_shots_waits_for_the_rest_and_keeps_the_best),
        ON_TABLE(versus_counts_down_runs_its_time_names_the_winner_and_starts_again),
        ON_TABLE(versus_ends_early_when_all_is_down_and_may_be_a_tie),
        ON_TABLE(an_empty_server_runs_no_round_until_someone_comes),
        ON_TABLE(a_deserted_round_waits_a_while_and_is_then_dropped_without_a_result),
        ON_TABLE(the_status_counts_out_of_all_bodies_when_the_goal_is_passed),
        ON_TABLE(a_new_mode_begins_in_a_fresh_world),
        ON_TABLE(a_scene_with_nothing_to_fell_is_not_won_over_and_over),
        ON_TABLE(a_tick_has_the_same_count_and_scores_however_it_is_reached),
        ON_TABLE(a_change_after_a_rewind_ends_the_falls_of_the_old_future),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
