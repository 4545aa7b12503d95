// What a real server keeps over a stop.
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/connection/connection.h"
#include "common/base/memory.h"
#include "tests/e2e/host/fixture.h"

#define FALLING_BALL                                                                               \
    "{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [0, 500, 0]}]}"

static void quit(HostFixture *fixture) {
    fixture_type(fixture, "quit", "stopping");
    assert_int_equal(process_finish(&fixture->server), 0);
}

/// Of the first body, in the first or the last line.
static double traced(const char *path, bool is_last, const char *key) {
    FILE *file = fopen(path, "re");
    json_t *line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    for (json_t *next; is_last && (next = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        json_decref(line);
        line = next;
    }
    fclose(file);
    json_t *body = json_array_get(json_object_get(line, "bodies"), 0);
    double y = json_number_value(json_array_get(json_object_get(body, key), 1));
    json_decref(line);
    return y;
}

static void a_resumed_world_goes_on_where_it_stopped_and_resets_to_its_scene(void **state) {
    HostFixture *fixture = *state;
    write_file("ball.json", FALLING_BALL);
    fixture_host(fixture, SERVER("--scene=ball.json", "--port=0", "--trace=before"), NULL);
    fixture_type(fixture, "step 30", "paused at tick");
    kill(fixture->server.id, SIGTERM);
    assert_int_equal(process_finish(&fixture->server), 0);
    unlink("ball.json");

    fixture_host(fixture, SERVER("--resume", "--port=0", "--trace=after", "--record=game"), NULL);
    fixture_type(fixture, "status", "scene ball.json at tick");
    fixture_type(fixture, "reset", "now playing ball.json");
    quit(fixture);
    assert_at_most(traced("before", true, "velocity"), -4);
    assert_near(traced("after", false, "velocity"), traced("before", true, "velocity"), 0);
    assert_near(traced("after", false, "position"), traced("before", true, "position"), 0);
    char trace[65536];
    read_file("after", trace, sizeof trace);
    assert_non_null(strstr(trace, "[0,500,0]"));
    process_start(&fixture->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
}

static void a_ban_outlasts_a_kill_with_no_flag(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    fixture_type(fixture, "ban 192.0.2.7", "banned 192.0.2.7");
    kill(fixture->server.id, SIGKILL);
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    fixture_type(fixture, "bans", "192.0.2.7\n1 banned");
}

static void resuming_keeps_the_consoles_changes_and_gives_way_to_new_flags(void **state) {
    HostFixture *fixture = *state;
    write_file("ball.json", FALLING_BALL);
    const char **server = SERVER("--scene=classic", "--mode=sandbox", "--port=0", "--resume");
    fixture_host(fixture, server, NULL);
    fixture_type(fixture, "scene bowling\nmode par\nbots 1", "1 playing");
    for (int i = 0; i < 2; i++) {
        fixture_host(fixture, server, NULL);
        process_wait_for(&fixture->server, "resumed: bowling, par: ");
        process_wait_for(&fixture->server, "1 playing");
    }
    server = SERVER("--scene=ball.json", "--port=0", "--resume");
    fixture_host(fixture, server, NULL);
    process_wait_for(&fixture->server, "the saved game of bowling is not resumed");
    fixture_type(fixture, "gravity 5", "gravity is now");
    fixture_host(fixture, server, NULL);
    process_wait_for(&fixture->server, "resumed: ball.json");
    write_file("ball.json", "{}");
    fixture_host(fixture, server, NULL);
    process_wait_for(&fixture->server, "with 0 bodies");
}

static void a_game_is_resumed_from_the_console_with_everyone_staying(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=bowling", "--port=0", "--mode=par"), NULL);
    fixture_type(fixture, "resume", "no game has been saved");
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "1 playing");
    fixture_type(fixture, "resume", "resumed: bowling, par: ");
    fixture_type(fixture, "quit", "stopping, with 1 playing");
}

/// `gravity` is a change that a saved world shows.
static void play(HostFixture *fixture, const char *gravity) {
    char line[32], answer[32];
    snprintf(line, sizeof line, "gravity %s", gravity);
    snprintf(answer, sizeof answer, "gravity is now %s", gravity);
    fixture_type(fixture, line, answer);
}

static void assert_is_played_with(const char *path, const char *words) {
    static char text[1 << 18];
    read_file(path, text, sizeof text);
    assert_non_null(strstr(text, "\"played\": true"));
    assert_non_null(strstr(text, words));
}

static void a_changed_scene_file_that_nobody_plays_leaves_the_played_game_alone(void **state) {
    HostFixture *fixture = *state;
    const char **server = SERVER("--scene=ball.json", "--port=0", "--state=kept", "--resume");
    for (int i = 0; i < 3; i++) {
        write_file("ball.json", i == 0 ? FALLING_BALL : FALLING_BALL "\n");
        fixture_host(fixture, server, NULL);
        if (i == 0) play(fixture, "1.25");
        quit(fixture);
    }
    assert_is_played_with("kept/game", "1.25");
    assert_int_equal(access("kept/previous-game", F_OK), -1);
}

static void each_change_of_world_saves_the_played_game_and_begins_an_unplayed_one(void **state) {
    HostFixture *fixture = *state;
    write_file("ball.json", FALLING_BALL);
    const char *changes[] = {"reset", "scene classic", "mode par", "scene lesson-1"};
    const char *gravities[] = {"1.125", "2.125", "3.125", "4.125"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        fixture_host(fixture, SERVER("--scene=ball.json", "--port=0", "--state=kept", "--resume"),
                     NULL);
        play(fixture, gravities[i]);
        fixture_type(fixture, changes[i], "new world: ");
        quit(fixture);
        assert_is_played_with("kept/game", gravities[i]);
        assert_is_played_with("kept/game", "\"mode\": \"sandbox\"");
        assert_int_equal(access("kept/previous-game", F_OK), -1);
    }
}

static void resume_goes_back_to_the_game_just_left_and_keeps_the_other(void **state) {
    HostFixture *fixture = *state;
    write_file("ball.json", FALLING_BALL);
    fixture_host(fixture, SERVER("--scene=ball.json", "--port=0", "--state=kept"), NULL);
    fixture_type(fixture, "gravity 1.25\nscene classic\nresume", "resumed: ball.json");
    process_wait_for(&fixture->server, "would bring back the saved game of ball.json");
    fixture_type(fixture, "resume", "the saved game is the one being played");
    process_wait_for(&fixture->server, "would bring back no other played game");
    fixture_type(fixture, "scene bowling\ngravity 2.125\nresume", "the saved game of bowling");
    quit(fixture);
    assert_is_played_with("kept/game", "1.25");
    assert_is_played_with("kept/previous-game", "2.125");
}

static void a_damaged_game_is_set_aside_for_the_previous_one_or_a_new_one(void **state) {
    HostFixture *fixture = *state;
    const char **server = SERVER("--scene=bowling", "--port=0", "--state=kept", "--resume");
    fixture_host(fixture, server, NULL);
    fixture_type(fixture, "gravity 1.25\nscene classic", "now playing");
    play(fixture, "2.125");
    quit(fixture);
    struct stat whole;
    assert_int_equal(stat("kept/game", &whole), 0);
    assert_int_equal(truncate("kept/game", whole.st_size - 9), 0);
    fixture_host(fixture, server, NULL);
    process_wait_for(&fixture->server, "set aside as kept/damaged-game-1");
    process_wait_for(&fixture->server, "resumed: bowling");
    quit(fixture);

    write_file("kept/game", "");
    fixture_host(fixture, server, NULL);
    process_wait_for(&fixture->server, "set aside as kept/damaged-game-2");
    quit(fixture);
    assert_null(strstr(process_output(&fixture->server), "resumed: "));
    assert_is_played_with("kept/damaged-game-1", "classic");
}

static void a_players_own_server_plays_unsaved_and_its_bots_join_second(void **state) {
    HostFixture *fixture = *state;
    write_file("kept", "");
    fixture_host(fixture,
                 SERVER("--scene=classic", "--port=0", "--state=kept", "--embedded", "--bots=1"),
                 NULL);
    process_wait_for(&fixture->server, "error: this game will not be saved");
    fixture_type(fixture, "step 30", "paused at tick");
    assert_null(strstr(process_output(&fixture->server), "joined"));
    process_start(&fixture->bots,
                  BOTS(fixture->address, "--count=1", "--duration=600", "--name=Ada"), NULL);
    process_wait_for(&fixture->server, "joined: #0 127.0.0.1 \"Ada 1\"");
    process_wait_for(&fixture->server, "2 playing");
}

static void a_second_server_gets_a_folder_of_its_own_or_is_refused(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    process_wait_for(&fixture->server, "/.state/topple/port-0\n");
    process_start(&fixture->other, SERVER("--scene=classic", "--port=0", "--duration=0"), NULL);
    assert_ends_saying(&fixture->other, 0, "/.state/topple/port-0-2\n");
    process_start(&fixture->other, SERVER("--port=0", "--state=.state/topple/port-0"), NULL);
    assert_ends_saying(&fixture->other, 1, "a running server keeps its state there");
}

static void only_a_folder_that_was_named_must_be_usable(void **state) {
    HostFixture *fixture = *state;
    write_file(".state", "");
    process_start(&fixture->other, SERVER("--scene=classic", "--port=0", "--duration=0"), NULL);
    assert_ends_saying(&fixture->other, 0,
                       "Not a directory; choose another --state (the game goes");
    process_start(&fixture->other, SERVER("--scene=classic", "--port=0", "--state=.state"), NULL);
    assert_ends_saying(&fixture->other, 2, ".state: cannot keep the state there");
}

static void a_later_releases_files_are_refused_and_left_alone(void **state) {
    HostFixture *fixture = *state;
    assert_int_equal(mkdir("kept", 0700), 0);
    const char *files[] = {"kept/game", "kept/records.json"}, *later = "{\"format\": 2}\n";
    for (int i = 0; i < 2; i++) {
        write_file(files[i], later);
        process_start(&fixture->other, SERVER("--port=0", "--state=kept", "--resume"), NULL);
        assert_ends_saying(&fixture->other, 2, "a later release");
        char text[32];
        read_file(files[i], text, sizeof text);
        assert_string_equal(text, later);
    }
}

/// The fixture is never made again.
static void a_state_folder_of_format_1_opens_whole(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->other, (const char *[]){"cp", "-r", FIXTURE, "kept", NULL}, NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
    fixture_host(fixture, SERVER("--port=0", "--state=kept", "--resume"), NULL);
    process_wait_for(&fixture->server,
                     "wall.json, par: 14 of 16 down after 4 shots; goal 8, par 4");
    fixture_type(fixture, "bans", "192.0.2.7\n1 banned");
    Address address;
    Error error;
    assert_true(address_parse(fixture->address, &address, &error));
    Connection *ada = connection_open(&address, &(JoinOptions){.name = {"Ada 1"}}, 1, &error);
    const ClientRoster *roster = client_session_roster(connection_session(ada));
    for (Nanoseconds limit = patience_begin();
         roster->round.best != 1 || roster->players[0].score != 14;
         assert_true(patience_lasts(limit)))
        connection_service(ada, clock_now());
    connection_close(ada);
}

static void the_next_round_carries_on_the_same_game(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->other, (const char *[]){"cp", "-r", FIXTURE, "kept", NULL}, NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
    fixture_host(fixture, SERVER("--port=0", "--state=kept", "--resume", "--bots=1"), NULL);
    process_wait_for(&fixture->server, "new world: ");
    fixture_type(fixture, "resume", "the saved game is the one being played");
    quit(fixture);
    assert_is_played_with("kept/game", "wall.json");
    assert_int_equal(access("kept/previous-game", F_OK), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_resumed_world_goes_on_where_it_stopped_and_resets_to_its_scene),
        WITH_FIXTURE(a_ban_outlasts_a_kill_with_no_flag),
        WITH_FIXTURE(resuming_keeps_the_consoles_changes_and_gives_way_to_new_flags),
        WITH_FIXTURE(a_game_is_resumed_from_the_console_with_everyone_staying),
        WITH_FIXTURE(a_changed_scene_file_that_nobody_plays_leaves_the_played_game_alone),
        WITH_FIXTURE(each_change_of_world_saves_the_played_game_and_begins_an_unplayed_one),
        WITH_FIXTURE(resume_goes_back_to_the_game_just_left_and_keeps_the_other),
        WITH_FIXTURE(a_damaged_game_is_set_aside_for_the_previous_one_or_a_new_one),
        WITH_FIXTURE(a_players_own_server_plays_unsaved_and_its_bots_join_second),
        WITH_FIXTURE(a_second_server_gets_a_folder_of_its_own_or_is_refused),
        WITH_FIXTURE(only_a_folder_that_was_named_must_be_usable),
        WITH_FIXTURE(a_later_releases_files_are_refused_and_left_alone),
        WITH_FIXTURE(a_state_folder_of_format_1_opens_whole),
        WITH_FIXTURE(the_next_round_carries_on_the_same_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
