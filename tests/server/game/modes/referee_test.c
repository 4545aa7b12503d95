// The rounds of each mode.
#include "tests/server/game/modes/match.h"

static void push_row(Match *match, uint32_t player, float x) {
    match_fire(match, player, SHOT_LASER, vec3(x, 0.8f, 3));
}

static void leave_all(Match *match) {
    scoreboard_leave(&match->referee.board, ADA);
    scoreboard_leave(&match->referee.board, BO);
}

static void sandbox_has_no_clock_no_end_and_no_long_cooldown(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 5);
    match_open(match, MODE_SANDBOX);
    push_row(match, ADA, 0);
    match_run(match, 2 * ROUND_TICKS);
    const Round *round = &match->referee.round;
    assert_int_equal(round->fallen, 5);
    assert_int_equal(round->phase, PHASE_PLAYING);
    assert_int_equal(round->phase_ends_at, 0);
    assert_int_equal(match->resets, 0);
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        assert_at_most(shot_default(type)->cooldown_ticks, SECONDS(0.5));
}

static void a_rewind_takes_falls_back_and_playing_on_counts_them_once(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 5);
    match_open(match, MODE_SANDBOX);
    push_row(match, ADA, 0);
    match_run(match, 1);
    Game before = {0}, after = {0};
    game_copy(&before, &match->game);
    match_run(match, SECONDS(4));
    game_copy(&after, &match->game);

    const Game *jumps[] = {&before, &after, &before};
    for (int i = 0; i < 3; i++) {
        game_copy(&match->game, jumps[i]);
        referee_seek(&match->referee, &match->game);
        assert_int_equal(match->referee.round.fallen, i == 1 ? 5 : 0);
        assert_int_equal(score_of(match, ADA), i == 1 ? 5 : 0);
    }
    Prop prop = {tp_sphere(0.5f), {5, 3, 0}, 1, NO_COLOUR, false};
    array_push(&match->commands, (GameCommand){GAME_COMMAND_SPAWN, .prop = prop});
    match_run(match, SECONDS(4));
    assert_int_equal(score_of(match, ADA), 5);
    assert_int_equal(match->referee.falls.total, 5);
    game_destroy(&before);
    game_destroy(&after);
}

/// One shot fells the row, and another is fired once the goal is reached.
static void play_par(Match *match, int misses) {
    for (int i = 0; i < misses; i++) push_row(match, BO, 100 + (float)i);
    push_row(match, ADA, 0);
    for (int tick = 0; match->referee.round.fallen < match->referee.round.goal; tick++) {
        assert_true(tick < ROUND_TICKS);
        match_run(match, 1);
    }
    push_row(match, BO, 100);
    match_run_until(match, PHASE_OVER);
}

static void par_counts_everyones_shots_waits_for_the_rest_and_keeps_the_best(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 20);
    match->scene.challenge.par = 2;
    match->scene.challenge.goal = 0.6f;
    match_open(match, MODE_PAR);
    assert_int_equal(match->referee.round.goal, 12);

    const char *results[] = {"Down in 2 shots, on par; a new best",
                             "Down in 5 shots, 3 over par; the best is 2",
                             "Down in 1 shot, 1 under par; a new best"};
    for (int i = 0; i < 3; i++) {
        play_par(match, (int[]){1, 4, 0}[i]);
        assert_int_equal(match->referee.round.fallen, 20);
        assert_string_equal(match->result.text, results[i]);
        assert_int_equal(match_run_until(match, PHASE_PLAYING), RESULT_TICKS);
        assert_int_equal(match->referee.round.shots, 0);
    }

    add_dominoes(match, 9, 1);
    match_reset(match);
    assert_int_equal(match->referee.round.best, 0);
    match->scene.bodies.count--;
    match_reset(match);
    assert_int_equal(match->referee.round.best, 1);
}

static void versus_counts_down_runs_its_time_names_the_winner_and_starts_again(void **state) {
    Match *match = *state;
    for (int row = 0; row < 3; row++) add_dominoes(match, 20 * (float)row, 4 + row);
    match_open(match, MODE_VERSUS);
    assert_near(match_run_until(match, PHASE_PLAYING), COUNTDOWN_TICKS, 1);
    push_row(match, ADA, 0);
    push_row(match, BO, 20);
    assert_int_equal(match_run_until(match, PHASE_OVER), ROUND_TICKS);
    assert_string_equal(match->result.text, "Bo wins with 5");

    push_row(match, ADA, 40);  // as if it had been in flight at the whistle
    match_run(match, RESULT_TICKS - 1);
    assert_int_equal(score_of(match, ADA), 4);
    match_run(match, 1);
    assert_int_equal(match->resets, 1);
    assert_int_equal(match->referee.round.phase, PHASE_COUNTDOWN);
    assert_int_equal(score_of(match, BO), 0);

    match_run_until(match, PHASE_PLAYING);
    push_row(match, BO, 40);
    match_run_until(match, PHASE_OVER);
    assert_string_equal(match->result.text, "Bo wins with 6, and has won 2 rounds");
}

static void versus_ends_early_when_all_is_down_and_may_be_a_tie(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 10);
    add_dominoes(match, 20, 10);
    match_open(match, MODE_VERSUS);
    match_run_until(match, PHASE_PLAYING);
    push_row(match, ADA, 0);
    push_row(match, BO, 20);
    assert_at_most(match_run_until(match, PHASE_OVER), ROUND_TICKS / 2.0);
    assert_string_equal(match->result.text, "Ada and Bo tie with 10");
}

static void an_empty_server_runs_no_round_until_someone_comes(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 3);
    match_open(match, MODE_VERSUS);
    match_run(match, 10);
    leave_all(match);
    match_run(match, 3 * EMPTY_ROUND_TICKS);
    assert_int_equal(match->referee.round.phase, PHASE_COUNTDOWN);
    assert_int_equal(match->referee.round.phase_ends_at, 0);
    assert_int_equal(match->resets, 0);
    match_join(match, ADA, "Ada");
    assert_near(match_run_until(match, PHASE_PLAYING), COUNTDOWN_TICKS, 1);
}

static void a_deserted_round_waits_a_while_and_is_then_dropped_without_a_result(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 3);
    add_dominoes(match, 20, 3);
    match_open(match, MODE_VERSUS);
    match_run_until(match, PHASE_PLAYING);
    push_row(match, ADA, 0);
    match_run(match, 1);
    leave_all(match);
    match_run(match, SECONDS(10));
    match_join(match, BO, "Ada");
    assert_int_equal(score_of(match, BO), 3);
    leave_all(match);
    match_run(match, 3 * EMPTY_ROUND_TICKS);
    assert_int_equal(match->resets, 1);
    assert_int_equal(match->referee.rounds_finished, 0);
}

static void the_status_counts_out_of_all_bodies_when_the_goal_is_passed(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 4);
    match_open(match, MODE_PAR);
    push_row(match, ADA, 0);
    while (match->referee.round.fallen < 4) match_run(match, 1);
    assert_string_equal(referee_describe(&match->referee, &match->game).text,
                        "par: 4 of 4 down after 1 shot; goal 2, par 3");
}

static void a_new_mode_begins_in_a_fresh_world(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 4);
    match_open(match, MODE_SANDBOX);
    push_row(match, ADA, 0);
    match_run(match, SECONDS(4));
    referee_set_mode(&match->referee, MODE_PAR);
    match_run(match, 2);
    assert_int_equal(score_of(match, ADA), 0);
    assert_string_equal(referee_describe(&match->referee, &match->game).text,
                        "par: 0 of 4 down after 0 shots; goal 2, par 3");
}

static void a_scene_with_nothing_to_fell_is_not_won_over_and_over(void **state) {
    Match *match = *state;
    match_open(match, MODE_PAR);
    match_run(match, ROUND_TICKS);
    assert_int_equal(match->referee.rounds_finished, 0);
}

enum { COLLAPSE_TICKS = 200, REWOUND_AT = 40 };

typedef struct {
    uint32_t fallen, total, ada, bo;
} Tally;

static Tally tally_of(const Match *match) {
    return (Tally){match->referee.round.fallen, match->referee.falls.total, score_of(match, ADA),
                   score_of(match, BO)};
}

static void assert_tally(const Match *match, Tally expected) {
    Tally tally = tally_of(match);
    assert_memory_equal(&tally, &expected, sizeof tally);
}

static void push_both_rows(Match *match) {
    push_row(match, ADA, 0);
    push_row(match, BO, 3);
}

/// The ball drops by itself, which is no fall.
static void a_tick_has_the_same_count_and_scores_however_it_is_reached(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 5);
    add_dominoes(match, 3, 8);
    add_body(match, tp_sphere(0.5f), vec3(-9, 4, 0));
    match_open(match, MODE_SANDBOX);
    push_both_rows(match);
    Tally straight[COLLAPSE_TICKS + 1] = {tally_of(match)};
    for (int tick = 1; tick <= COLLAPSE_TICKS; tick++) {
        match_run(match, 1);
        straight[tick] = tally_of(match);
    }
    assert_tally(match, (Tally){13, 14, 5, 8});
    assert_in_range(straight[REWOUND_AT].fallen, 1, 12);

    match_reset(match);
    push_both_rows(match);
    match_run(match, 1);
    Game early = {0};
    game_copy(&early, &match->game);
    for (int head = REWOUND_AT; head <= COLLAPSE_TICKS; head += REWOUND_AT) {
        while (match->game.tick < (uint64_t)head) {
            match_run(match, 1);
            assert_tally(match, straight[match->game.tick]);
        }
        game_copy(&match->game, &early);
        for (int tick = 2; tick <= head; tick++) {
            game_step(&match->game, NULL);
            if (tick % 7 > 2 && tick < head) continue;  // some jumps, and some steps
            referee_seek(&match->referee, &match->game);
            assert_tally(match, straight[tick]);
        }
    }
    game_destroy(&early);
}

static void a_change_after_a_rewind_ends_the_falls_of_the_old_future(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 5);
    match_open(match, MODE_SANDBOX);
    Game start = {0};
    game_copy(&start, &match->game);
    push_row(match, ADA, 0);
    match_run(match, SECONDS(4));
    game_copy(&match->game, &start);
    referee_seek(&match->referee, &match->game);
    match_run(match, SECONDS(4));
    referee_seek(&match->referee, &match->game);
    assert_tally(match, (Tally){0, 5, 0, 0});
    push_row(match, BO, 0);
    match_run(match, SECONDS(4));
    assert_tally(match, (Tally){5, 5, 0, 5});
    game_destroy(&start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MATCH_TEST(a_rewind_takes_falls_back_and_playing_on_counts_them_once),
        MATCH_TEST(sandbox_has_no_clock_no_end_and_no_long_cooldown),
        MATCH_TEST(par_counts_everyones_shots_waits_for_the_rest_and_keeps_the_best),
        MATCH_TEST(versus_counts_down_runs_its_time_names_the_winner_and_starts_again),
        MATCH_TEST(versus_ends_early_when_all_is_down_and_may_be_a_tie),
        MATCH_TEST(an_empty_server_runs_no_round_until_someone_comes),
        MATCH_TEST(a_deserted_round_waits_a_while_and_is_then_dropped_without_a_result),
        MATCH_TEST(the_status_counts_out_of_all_bodies_when_the_goal_is_passed),
        MATCH_TEST(a_new_mode_begins_in_a_fresh_world),
        MATCH_TEST(a_scene_with_nothing_to_fell_is_not_won_over_and_over),
        MATCH_TEST(a_tick_has_the_same_count_and_scores_however_it_is_reached),
        MATCH_TEST(a_change_after_a_rewind_ends_the_falls_of_the_old_future),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
