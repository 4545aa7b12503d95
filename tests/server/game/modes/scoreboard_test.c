#include "server/game/modes/scoreboard.h"

#include "tests/support/test.h"

static void a_tie_names_up_to_three_and_counts_more(void **state) {
    (void)state;
    const char *names[] = {"Ada", "Bo", "Cy", "100%s"};
    const char *results[] = {"Ada wins with 1", "Ada and Bo tie with 1",
                             "Ada, Bo and Cy tie with 1", "4 players tie with 1"};
    Scoreboard board = {0};
    for (uint32_t i = 0; i < 4; i++)
        scoreboard_join(&board, i, &(Identity){.name = name_from(names[i])});
    assert_string_equal(scoreboard_result(&board).text, "Nothing fell, so nobody wins");
    for (uint32_t i = 0; i < 4; i++) {
        scoreboard_credit(&board, board.scorer_ids[i]);
        assert_string_equal(scoreboard_result(&board).text, results[i]);
        assert_int_equal(scoreboard_award(&board), i == 0);
    }
    scoreboard_credit(&board, board.scorer_ids[3]);
    assert_string_equal(scoreboard_result(&board).text, "100%s wins with 2");
    scoreboard_rename(&board, 3, &(Name){"Di"});
    assert_string_equal(scoreboard_result(&board).text, "Di wins with 2");
    scoreboard_destroy(&board);
}

static void without_a_token_nobody_is_taken_for_an_earlier_player(void **state) {
    (void)state;
    Scoreboard board = {0};
    Identity ada = {.name = {"Ada"}};
    scoreboard_join(&board, 0, &ada);
    scoreboard_credit(&board, board.scorer_ids[0]);
    scoreboard_leave(&board, 0);
    scoreboard_join(&board, 0, &ada);
    assert_int_equal(scoreboard_score(&board, 0), 0);
    scoreboard_destroy(&board);
}

static void past_the_limit_a_newcomer_scores_from_the_next_round(void **state) {
    (void)state;
    Scoreboard board = {0};
    for (int i = 0; i <= MAX_SCORERS; i++) scoreboard_join(&board, 0, &(Identity){0});
    scoreboard_credit(&board, board.scorer_ids[0]);
    assert_int_equal(scoreboard_score(&board, 0), 0);
    scoreboard_clear(&board);
    scoreboard_credit(&board, board.scorer_ids[0]);
    assert_int_equal(scoreboard_score(&board, 0), 1);
    assert_int_equal(board.players, 1);
    scoreboard_destroy(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_names_up_to_three_and_counts_more),
        cmocka_unit_test(without_a_token_nobody_is_taken_for_an_earlier_player),
        cmocka_unit_test(past_the_limit_a_newcomer_scores_from_the_next_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
