// A game goes into the state folder and comes back, on simulated time.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/host/state/autosave.h"
#include "tests/server/game/modes/match.h"
#include "tests/support/folder.h"

#define TIMEOUT (100 * SECOND)

static Autosave autosave;
static SceneText source;
static Error error;

static void open_store(void) {
    autosave = (Autosave){.store = store_open("state", &error)};
    assert_non_null(autosave.store);
    autosave_begin_world(&autosave);
    autosave.is_played = true;
}

static int set_up(void **state) {
    source = scene_text_copy("levels/match.json", "{}", 2);
    int status = enter_folder(state) || match_setup(state);
    open_store();
    return status;
}

static int tear_down(void **state) {
    store_close(autosave.store);
    scene_text_free(&source);
    return match_teardown(state) || leave_folder(state);
}

static AutosaveSource live(const Match *match) {
    return (AutosaveSource){&source, &match->game, &match->referee, 0};
}

/// Returns whether it wrote anything.
static bool attend(const Match *match, Nanoseconds now) {
    assert_true(autosave_update(&autosave, live(match), now, &error));
    bool has_written = store_is_writing(autosave.store);
    assert_true(store_end_write(autosave.store, TIMEOUT, &error));
    return has_written;
}

static void stop(const Match *match) {
    assert_true(autosave_finish(&autosave, live(match), TIMEOUT, &error));
}

/// Nothing of the old game is left but its files, and nobody is there.
static void restart(Match *match) {
    stop(match);
    referee_destroy(&match->referee);
    game_destroy(&match->game);
    open_store();

    StoredGame saved;
    SceneText world;
    assert_true(store_read_game(autosave.store, &saved, &world, &error));
    assert_string_equal(saved.scene.name, "levels/match.json");
    assert_string_equal(saved.scene.text, "{}");
    assert_true(game_create_from_text(&match->game, &world, (GameOptions){.threads = 1}, &error));
    referee_create(&match->referee, saved.head.mode, ROUND_TICKS);
    assert_true(store_read_records(autosave.store, &match->referee.records, &error));
    referee_begin(&match->referee, &match->game, &saved.head.scene);
    progress_restore(&saved.progress, &match->referee, &match->game);
    scene_text_free(&world);
    stored_game_free(&saved);
}

static void push_row(Match *match, uint32_t player, float x) {
    match_fire(match, player, SHOT_LASER, vec3(x, 0.8f, 3));
}

static void what_has_changed_is_saved_once_a_minute_and_nothing_else_is(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 2);
    match_open(match, MODE_SANDBOX);
    assert_false(attend(match, SECOND));
    assert_false(attend(match, 60 * SECOND));
    assert_true(attend(match, 61 * SECOND));
    SavedGame head;
    assert_true(state_folder_peek("state", &head));
    assert_string_equal(head.scene.text, "match");

    assert_false(attend(match, 121 * SECOND));
    autosave.has_changed = true;
    assert_false(attend(match, 180 * SECOND));
    assert_true(attend(match, 181 * SECOND));
}

static void a_row_that_is_still_falling_counts_whole_for_whoever_pushed_it(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 20);
    add_dominoes(match, 9, 5);
    match_open(match, MODE_SANDBOX);
    push_row(match, BO, 0);
    while (score_of(match, BO) < 6) match_run(match, 1);
    restart(match);
    assert_between(match->referee.round.fallen, 6, 10);
    match_run(match, SECONDS(8));

    match_join(match, 7, "Bo");
    assert_int_equal(score_of(match, 7), 20);
    assert_int_equal(match->referee.round.fallen, 20);
    assert_int_equal(match->referee.falls.total, 25);
}

static void a_bonded_tower_that_is_falling_resumes_in_one_piece(void **state) {
    Match *match = *state;
    for (int i = 0; i < 12; i++) {
        Vec3 position = vec3(0, 0.15f + 0.3f * (float)i, 0);
        tp_body_def *block = add_body(match, tp_box(0.3f, 0.3f, 0.3f), position);
        block->is_static = i == 0;
        block->mortar = block->is_static ? 100 : 1e9f;
    }
    match_open(match, MODE_SANDBOX);
    match_fire(match, BO, SHOT_PISTOL, vec3(0, 3.4f, 3));
    for (int tick = 0; tick < 60 && game_broken_bonds(&match->game) == 0; tick++)
        match_run(match, 1);
    match_run(match, 1);
    restart(match);  // with its foot still flat on the plinth
    assert_int_equal(match->game.bond_count, 10);
    match_run(match, SECONDS(4));
    match_join(match, 7, "Bo");
    assert_int_equal(score_of(match, 7), 11);
}

static void the_fallen_count_once_and_props_never_through_any_number_of_restarts(void **state) {
    Match *match = *state;
    add_dominoes(match, 9, 1);
    add_dominoes(match, 0, 4);
    match_open(match, MODE_SANDBOX);
    Prop prop = {tp_box(0.5f, 1, 0.12f), {20, 0.5f, 0}, 1, NO_COLOUR, false};
    array_push(&match->commands, (GameCommand){GAME_COMMAND_SPAWN, .prop = prop});
    array_push(&match->commands, (GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    push_row(match, ADA, 0);
    for (int i = 0; i < 3; i++) {
        match_run(match, SECONDS(4));
        restart(match);
        match_join(match, ADA, "Ada");
        match_fire(match, ADA, SHOT_PISTOL, vec3(0, 0.3f, 3));
        push_row(match, ADA, 20);
        assert_int_equal(match->game.body_count, 5);
        assert_int_equal(score_of(match, ADA), 4);
        assert_int_equal(match->referee.falls.total, 4);
    }
}

static void a_new_client_takes_its_score_back_by_name_and_a_second_does_not(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 4);
    match_open(match, MODE_SANDBOX);
    push_row(match, ADA, 0);
    match_run(match, SECONDS(4));
    restart(match);
    Scoreboard *board = &match->referee.board;
    scoreboard_join(board, 3, &(Identity){{"Ada"}, {1}});
    scoreboard_leave(board, 3);
    scoreboard_join(board, 4, &(Identity){{"Ada"}, {2}});
    scoreboard_join(board, 5, &(Identity){{"Countess"}, {1}});
    assert_int_equal(score_of(match, 4), 0);
    assert_int_equal(score_of(match, 5), 4);
}

static void par_goes_on_with_its_shots_and_its_record(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 4);
    add_dominoes(match, 9, 4);
    match->scene.challenge.goal = 1;
    match_open(match, MODE_PAR);
    for (int i = 0; i < 3; i++) push_row(match, ADA, 9 * (float)i);
    match_run_until(match, PHASE_OVER);
    assert_true(attend(match, SECOND));  // with no wait for the minute's end
    match_run_until(match, PHASE_PLAYING);
    push_row(match, ADA, 0);
    match_run(match, SECONDS(4));
    autosave.has_changed = true;
    restart(match);

    match_run(match, 2 * EMPTY_ROUND_TICKS);
    assert_string_equal(referee_describe(&match->referee, &match->game).text,
                        "par: 4 of 8 down after 1 shot; goal 8, par 3");
    assert_int_equal(match->referee.round.best, 3);
    match_join(match, ADA, "Ada");
    push_row(match, ADA, 9);
    match_run_until(match, PHASE_OVER);
    assert_string_equal(match->result.text, "Down in 2 shots, 1 under par; a new best");
    match_run_until(match, PHASE_PLAYING);
    assert_int_equal(match->referee.round.best, 2);
}

static void versus_goes_on_with_its_clock_and_its_wins(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 4);
    add_dominoes(match, 9, 4);
    match_open(match, MODE_VERSUS);
    for (int round = 0; round < 2; round++) {
        match_run_until(match, PHASE_PLAYING);
        push_row(match, BO, 0);
        match_run(match, round == 0 ? ROUND_TICKS : SECONDS(5));
    }
    restart(match);
    match_run(match, ROUND_TICKS);
    char status[80];
    snprintf(status, sizeof status, "versus: waiting for a player; 4 of 8 down, %d s left",
             ROUND_TICKS / TICKS_PER_SECOND - 5);
    assert_string_equal(referee_describe(&match->referee, &match->game).text, status);
    match_join(match, ADA, "Ada");
    match_run_until(match, PHASE_PLAYING);
    assert_int_equal(match_run_until(match, PHASE_OVER), ROUND_TICKS - SECONDS(5));
    assert_string_equal(match->result.text, "Bo wins with 4, and has won 2 rounds");
}

static void a_played_game_gives_way_only_to_another_and_is_then_set_aside(void **state) {
    Match *match = *state;
    match_open(match, MODE_PAR);
    stop(match);
    referee_set_mode(&match->referee, MODE_VERSUS);
    SavedGame head;
    for (int is_played = 0; is_played < 2; is_played++) {
        open_store();
        autosave.is_played = is_played;
        stop(match);
        assert_true(state_folder_peek("state", &head));
        assert_int_equal(head.mode, is_played ? MODE_VERSUS : MODE_PAR);
    }
    assert_int_equal(rename("state/previous-game", "state/game"), 0);
    assert_true(state_folder_peek("state", &head));
    assert_int_equal(head.mode, MODE_PAR);
}

static void a_failure_is_told_once_and_the_game_is_saved_when_the_disk_is_back(void **state) {
    Match *match = *state;
    match_open(match, MODE_SANDBOX);
    assert_int_equal(mkdir("state/game", 0700), 0);
    int failures = 0;
    for (Nanoseconds now = SECOND; now < 5 * AUTOSAVE_PERIOD; now += AUTOSAVE_PERIOD) do
            failures += !autosave_update(&autosave, live(match), now, &error);
        while (store_is_writing(autosave.store));
    assert_int_equal(failures, 1);
    assert_non_null(strstr(error.message, "state: cannot save the state: "));
    assert_int_equal(rmdir("state/game"), 0);
    stop(match);
    assert_true(state_folder_peek("state", &(SavedGame){0}));
}

static void play_another_game(Match *match, Mode mode) {
    autosave_end_game(&autosave, live(match));
    referee_set_mode(&match->referee, mode);
    autosave_begin_world(&autosave);
    autosave.is_played = true;
}

static void games_that_end_during_a_write_that_fails_are_still_saved_in_turn(void **state) {
    Match *match = *state;
    match_open(match, MODE_SANDBOX);
    assert_int_equal(mkdir("state/game", 0700), 0);
    play_another_game(match, MODE_PAR);
    assert_true(autosave_update(&autosave, live(match), SECOND, &error));
    assert_true(store_is_writing(autosave.store));
    play_another_game(match, MODE_VERSUS);
    autosave.is_played = false;
    assert_false(store_end_write(autosave.store, TIMEOUT, &error));
    assert_int_equal(rmdir("state/game"), 0);
    stop(match);
    SavedGame head;
    assert_true(state_folder_peek("state", &head));
    assert_int_equal(head.mode, MODE_PAR);
    assert_int_equal(rename("state/previous-game", "state/game"), 0);
    assert_true(state_folder_peek("state", &head));
    assert_int_equal(head.mode, MODE_SANDBOX);
}

static void a_file_that_is_cut_short_anywhere_is_refused(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 2);
    match_open(match, MODE_SANDBOX);
    push_row(match, ADA, 0);
    match_run(match, 20);
    stop(match);
    struct stat whole;
    assert_int_equal(stat("state/game", &whole), 0);
    for (off_t size = whole.st_size - 2; size >= 0; size--) {
        assert_int_equal(truncate("state/game", size), 0);
        FILE *file = fopen("state/game", "re");
        StoredGame saved;
        SceneText world;
        if (game_file_read(file, &saved, &world, &error)) {
            assert_false(game_create_from_text(&(Game){0}, &world, (GameOptions){0}, &error));
            stored_game_free(&saved);
            scene_text_free(&world);
        }
        fclose(file);
    }
}

static void two_servers_never_share_a_folder(void **state) {
    (void)state;
    assert_null(store_open("state", &error));
    assert_int_equal(errno, EAGAIN);
    char first[PATH_MAX], next[PATH_MAX];
    assert_true(state_folder_choose("solo", first, &error));
    Store *store = store_open(first, &error);
    assert_true(state_folder_choose("solo", next, &error));
    assert_non_null(strstr(next, "/.state/topple/solo-2"));
    store_close(store);
    assert_true(state_folder_choose("solo", next, &error));
    assert_string_equal(next, first);
}

static void past_the_limit_the_oldest_record_goes(void **state) {
    Records *records = &((Match *)*state)->referee.records;
    const Name scene = {"tower"};
    for (uint32_t i = 0; i < MAX_RECORDS; i++) records_set(records, &(Record){scene, i, 9});
    records_set(records, &(Record){scene, 0, 8});
    records_set(records, &(Record){scene, MAX_RECORDS, 7});
    assert_int_equal(records_find(records, &scene, 0), 8);
    assert_int_equal(records_find(records, &scene, 1), 0);
    assert_int_equal(records_find(records, &scene, 2), 9);
    assert_int_equal(records_find(records, &scene, MAX_RECORDS), 7);
}

#define WITH_STORE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_STORE(what_has_changed_is_saved_once_a_minute_and_nothing_else_is),
        WITH_STORE(a_row_that_is_still_falling_counts_whole_for_whoever_pushed_it),
        WITH_STORE(a_bonded_tower_that_is_falling_resumes_in_one_piece),
        WITH_STORE(the_fallen_count_once_and_props_never_through_any_number_of_restarts),
        WITH_STORE(a_new_client_takes_its_score_back_by_name_and_a_second_does_not),
        WITH_STORE(par_goes_on_with_its_shots_and_its_record),
        WITH_STORE(versus_goes_on_with_its_clock_and_its_wins),
        WITH_STORE(a_played_game_gives_way_only_to_another_and_is_then_set_aside),
        WITH_STORE(a_failure_is_told_once_and_the_game_is_saved_when_the_disk_is_back),
        WITH_STORE(games_that_end_during_a_write_that_fails_are_still_saved_in_turn),
        WITH_STORE(a_file_that_is_cut_short_anywhere_is_refused),
        WITH_STORE(two_servers_never_share_a_folder),
        WITH_STORE(past_the_limit_the_oldest_record_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
