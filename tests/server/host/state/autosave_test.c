// A game goes into the state folder and comes back, on simulated time.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/host/state/autosave.h"
#include "tests/server/game/modes/table.h"
#include "tests/support/folder.h"

#define PATIENCE (100 * SECOND)

static Autosave autosave;
static SceneText source;
static Error error;

static void open_store(void) {
    autosave = (Autosave){store_open("state", &error), .is_played = true, .has_changed = true};
    assert_non_null(autosave.store);
}

static int set_up(void **state) {
    source = scene_text_copy("levels/table.json", "{}", 2);
    int status = enter_folder(state) || table_set(state);
    open_store();
    return status;
}

static int tear_down(void **state) {
    store_close(autosave.store);
    scene_text_free(&source);
    return table_clear(state) || leave_folder(state);
}

static LiveGame live(const Table *table) {
    return (LiveGame){&source, &table->game, &table->referee, 0};
}

/// Returns whether it wrote anything.
static bool attend(const Table *table, Nanoseconds now) {
    assert_true(autosave_attend(&autosave, live(table), now, false, &error));
    bool has_written = store_is_writing(autosave.store);
    assert_true(store_end_write(autosave.store, PATIENCE, &error));
    return has_written;
}

static void stop(const Table *table) {
    assert_true(autosave_finish(&autosave, live(table), PATIENCE, &error));
}

/// Nothing of the old game is left but its files, and nobody is there.
static void restart(Table *table) {
    stop(table);
    referee_destroy(&table->referee);
    game_destroy(&table->game);
    open_store();

    StoredGame saved;
    SceneText world;
    assert_true(store_read_earlier_game(autosave.store, &saved, &world, &error));
    assert_string_equal(saved.scene.name, "levels/table.json");
    assert_string_equal(saved.scene.text, "{}");
    assert_true(game_create_from_text(&table->game, &world, (GameOptions){.threads = 1}, &error));
    referee_create(&table->referee, saved.head.mode, ROUND_TICKS);
    assert_true(store_read_records(autosave.store, &table->referee.records, &error));
    referee_begin(&table->referee, &table->game, &saved.head.scene);
    progress_restore(&saved.progress, &table->referee, &table->game);
    scene_text_free(&world);
    stored_game_free(&saved);
}

static void push_row(Table *table, uint32_t player, float x) {
    table_fire(table, player, SHOT_LASER, vec3(x, 0.8f, 3));
}

static void what_has_changed_is_saved_once_a_minute_and_nothing_else_is(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 2);
    table_open(table, MODE_SANDBOX);
    assert_false(attend(table, SECOND));
    assert_false(attend(table, 60 * SECOND));
    assert_true(attend(table, 61 * SECOND));
    SavedGame head;
    assert_true(state_folder_peek("state", &head));
    assert_string_equal(head.scene.text, "table");

    assert_false(attend(table, 121 * SECOND));
    autosave.has_changed = true;
    assert_false(attend(table, 180 * SECOND));
    assert_true(attend(table, 181 * SECOND));
}

static void a_row_that_is_still_falling_counts_whole_for_whoever_pushed_it(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 20);
    add_dominoes(table, 9, 5);
    table_open(table, MODE_SANDBOX);
    push_row(table, BO, 0);
    while (score_of(table, BO) < 6) table_run(table, 1);
    restart(table);
    assert_between(table->referee.round.fallen, 6, 10);
    table_run(table, SECONDS(8));

    table_join(table, 7, "Bo");
    assert_int_equal(score_of(table, 7), 20);
    assert_int_equal(table->referee.round.fallen, 20);
    assert_int_equal(table->referee.falls.total, 25);
}

static void the_fallen_count_once_and_props_never_through_any_number_of_restarts(void **state) {
    Table *table = *state;
    add_dominoes(table, 9, 1);
    add_dominoes(table, 0, 4);
    table_open(table, MODE_SANDBOX);
    Prop prop = {tp_box(0.5f, 1, 0.12f), {20, 0.5f, 0}, 1, NO_COLOUR, false};
    array_push(&table->commands, (GameCommand){GAME_COMMAND_SPAWN, .prop = prop});
    array_push(&table->commands, (GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    push_row(table, ADA, 0);
    for (int i = 0; i < 3; i++) {
        table_run(table, SECONDS(4));
        restart(table);
        table_join(table, ADA, "Ada");
        table_fire(table, ADA, SHOT_PISTOL, vec3(0, 0.3f, 3));
        push_row(table, ADA, 20);
        assert_int_equal(table->game.body_count, 5);
        assert_int_equal(score_of(table, ADA), 4);
        assert_int_equal(table->referee.falls.total, 4);
    }
}

static void a_new_client_takes_its_score_back_by_name_and_a_second_does_not(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 4);
    table_open(table, MODE_SANDBOX);
    push_row(table, ADA, 0);
    table_run(table, SECONDS(4));
    restart(table);
    Scoreboard *board = &table->referee.board;
    scoreboard_join(board, 3, &(Identity){{"Ada"}, {1}});
    scoreboard_leave(board, 3);
    scoreboard_join(board, 4, &(Identity){{"Ada"}, {2}});
    scoreboard_join(board, 5, &(Identity){{"Countess"}, {1}});
    assert_int_equal(score_of(table, 4), 0);
    assert_int_equal(score_of(table, 5), 4);
}

static void par_goes_on_with_its_shots_and_its_record(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 4);
    add_dominoes(table, 9, 4);
    table->scene.challenge.goal = 1;
    table_open(table, MODE_PAR);
    for (int i = 0; i < 3; i++) push_row(table, ADA, 9 * (float)i);
    table_run_until(table, PHASE_OVER);
    assert_true(attend(table, SECOND));  // with no wait for the minute's end
    table_run_until(table, PHASE_PLAYING);
    push_row(table, ADA, 0);
    table_run(table, SECONDS(4));
    autosave.has_changed = true;
    restart(table);

    table_run(table, 2 * DESERTED_TICKS);
    assert_string_equal(referee_describe(&table->referee, &table->game).text,
                        "par: 4 of 8 down after 1 shot; goal 8, par 3");
    assert_int_equal(table->referee.round.best, 3);
    table_join(table, ADA, "Ada");
    push_row(table, ADA, 9);
    table_run_until(table, PHASE_OVER);
    assert_string_equal(table->news.text, "Down in 2 shots, 1 under par; a new best");
    table_run_until(table, PHASE_PLAYING);
    assert_int_equal(table->referee.round.best, 2);
}

static void versus_goes_on_with_its_clock_and_its_wins(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 4);
    add_dominoes(table, 9, 4);
    table_open(table, MODE_VERSUS);
    for (int round = 0; round < 2; round++) {
        table_run_until(table, PHASE_PLAYING);
        push_row(table, BO, 0);
        table_run(table, round == 0 ? ROUND_TICKS : SECONDS(5));
    }
    restart(table);
    table_run(table, ROUND_TICKS);
    table_join(table, ADA, "Ada");
    table_run_until(table, PHASE_PLAYING);
    assert_int_equal(table_run_until(table, PHASE_OVER), ROUND_TICKS - SECONDS(5));
    assert_string_equal(table->news.text, "Bo wins with 4, and has won 2 rounds");
}

static void a_played_game_gives_way_only_to_another_and_is_then_set_aside(void **state) {
    Table *table = *state;
    table_open(table, MODE_PAR);
    stop(table);
    referee_set_mode(&table->referee, MODE_VERSUS);
    SavedGame head;
    for (int is_played = 0; is_played < 2; is_played++) {
        open_store();
        autosave.is_played = is_played;
        stop(table);
        assert_true(state_folder_peek("state", &head));
        assert_int_equal(head.mode, is_played ? MODE_VERSUS : MODE_PAR);
    }
    assert_int_equal(rename("state/previous-game", "state/game"), 0);
    assert_true(state_folder_peek("state", &head));
    assert_int_equal(head.mode, MODE_PAR);
}

static void a_failure_is_told_once_and_the_game_is_saved_when_the_disk_is_back(void **state) {
    Table *table = *state;
    table_open(table, MODE_SANDBOX);
    assert_int_equal(mkdir("state/game", 0700), 0);
    int failures = 0;
    for (Nanoseconds now = SECOND; now < 5 * AUTOSAVE_PERIOD; now += AUTOSAVE_PERIOD) do
            failures += !autosave_attend(&autosave, live(table), now, false, &error);
        while (store_is_writing(autosave.store));
    assert_int_equal(failures, 1);
    assert_non_null(strstr(error.message, "state: cannot save the state: "));
    assert_int_equal(rmdir("state/game"), 0);
    stop(table);
    assert_true(state_folder_peek("state", &(SavedGame){0}));
}

static void a_file_that_is_cut_short_anywhere_is_refused(void **state) {
    Table *table = *state;
    add_dominoes(table, 0, 2);
    table_open(table, MODE_SANDBOX);
    push_row(table, ADA, 0);
    table_run(table, 20);
    stop(table);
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
    Records *records = &((Table *)*state)->referee.records;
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
        WITH_STORE(the_fallen_count_once_and_props_never_through_any_number_of_restarts),
        WITH_STORE(a_new_client_takes_its_score_back_by_name_and_a_second_does_not),
        WITH_STORE(par_goes_on_with_its_shots_and_its_record),
        WITH_STORE(versus_goes_on_with_its_clock_and_its_wins),
        WITH_STORE(a_played_game_gives_way_only_to_another_and_is_then_set_aside),
        WITH_STORE(a_failure_is_told_once_and_the_game_is_saved_when_the_disk_is_back),
        WITH_STORE(a_file_that_is_cut_short_anywhere_is_refused),
        WITH_STORE(two_servers_never_share_a_folder),
        WITH_STORE(past_the_limit_the_oldest_record_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
