// The console of a real server, with bots playing.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/host/fixture.h"

#define ONE_BOX "{\"bodies\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 3, 0]}]}"

static void a_mistake_is_answered_and_the_report_stays_alone_on_standard_output(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture,
                 SERVER_AFTER("exec >report", "--scene=classic", "--port=0", "--name=Keep",
                              "--log-level=error"),
                 NULL);
    fixture_type(fixture, "stauts", "did you mean status?");
    fixture_type(fixture, "quit\x01", "not plain text");
    dprintf(fixture->console, "quit%5000s", "");
    fixture_type(fixture, "", "longer than 1000 bytes");
    fixture_type(fixture, "status", "Keep on 127.0.0.1:");
    fixture_type(fixture, "help", "unban ADDRESS");
    dprintf(fixture->console, "quit\n");
    assert_int_equal(process_finish(&fixture->server), 0);
    assert_null(strstr(process_output(&fixture->server), "stopping"));

    json_t *report = json_load_file("report", 0, NULL);
    assert_at_least(number_in(report, "ticks"), 1);
    json_decref(report);
}

static void a_kicked_player_is_told_so_and_may_return(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "joined: #0 127.0.0.1 \"bot 1\"; 1 playing");
    fixture_type(fixture, "players", "player  bot 1");
    fixture_type(fixture, "say 100%s", "chat: the server: 100%s");
    fixture_type(fixture, "kick bot 1", "left (kicked): #0 127.0.0.1 \"bot 1\"; 0 playing");
    assert_int_equal(process_finish(&fixture->bots), 1);

    fixture_join_and_leave(fixture, "visitor", NULL);
    process_wait_for(&fixture->server, "left (quit): #0");
}

static void a_long_name_is_cut_to_leave_room_for_the_bots_number(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"), NULL);
    process_start(&fixture->bots,
                  BOTS(fixture->address, "--count=2", "--duration=600",
                       "--name=abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz"),
                  NULL);
    process_wait_for(&fixture->server, "zabcdefghijklmnopqrst 2\"");
}

static void a_ban_outlasts_a_restart_until_it_is_lifted(void **state) {
    HostFixture *fixture = *state;
    const char **server = SERVER("--scene=classic", "--port=0", "--ban-file=bans");
    fixture_host(fixture, server, NULL);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "1 playing");
    fixture_type(fixture, "ban 0", "left (banned): #0");
    assert_ends_saying(&fixture->bots, 1, "banned");

    fixture_host(fixture, server, NULL);
    fixture_type(fixture, "bans", "127.0.0.1\n1 banned");
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    assert_ends_saying(&fixture->bots, 1, "banned");
    process_wait_for(&fixture->server, "refused 127.0.0.1: banned");
    fixture_type(fixture, "unban 127.0.0.1", "unbanned 127.0.0.1");
    fixture_join_and_leave(fixture, "visitor", NULL);
    struct stat bans;
    assert_int_equal(stat("bans", &bans), 0);
    assert_int_equal(bans.st_size, 0);
}

static void bots_play_on_through_new_worlds_and_the_replay_agrees(void **state) {
    HostFixture *fixture = *state;
    write_file("my box.json", ONE_BOX);
    write_file("bad.json", "{\"bodies\": [{\"shape\": \"cube\"}]}");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--record=game", "--metrics=0"),
                 NULL);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=3", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "3 playing");
    fixture_type(fixture, "scene bad.json", " (the game goes on)");
    fixture_type(fixture, "scene pipe", "not an ordinary file");
    fixture_type(fixture, "scene my box.json\nstatus", "scene my box.json at tick");
    unlink("my box.json");
    fixture_type(fixture, "reset\nsay again", "chat: the server: again");
    assert_non_null(strstr(process_wait_for(&fixture->server, "now playing my"), "now playing my"));
    fixture_await_metric(fixture, "\ntopple_shots ", 3);  // the new world began with none
    assert_null(strstr(process_output(&fixture->server), "left ("));
    fixture_type(fixture, "quit", "stopping, with 3 playing");
    assert_int_equal(process_finish(&fixture->server), 0);

    process_start(&fixture->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
    json_t *live = report_of(&fixture->server), *replay = report_of(&fixture->other);
    assert_near(number_in(live, "players_joined"), 3, 0);
    assert_near(number_in(live, "bodies"), 1, 0);
    assert_near(number_in(replay, "ticks"), number_in(live, "ticks"), 0);
    assert_true(json_equal(json_object_get(replay, "hash"), json_object_get(live, "hash")));
    json_decref(live);
    json_decref(replay);
}

static void the_address_and_the_password_change_for_newcomers_alone(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--log-level=debug"), NULL);
    process_start(&fixture->other, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "1 playing");
    fixture_type(fixture, "pasword open sesame", "did you mean password?");
    fixture_type(fixture, "password  open sesame ", "for those with the password");
    fixture_type(fixture, "listen 127.0.0.2", "listening on 127.0.0.2:");
    process_wait_for(&fixture->server, "until the server stops; --password-file");
    process_wait_for(&fixture->server, "until the server stops; --bind");
    fixture_type(fixture, "listen 192.0.2.7", "no such address; use one of its own");
    fixture_type(fixture, "listen here", "not an IPv4 address");
    snprintf(fixture->address, sizeof fixture->address, "127.0.0.2:%s", fixture->port);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    assert_ends_saying(&fixture->bots, 1, "password");
    fixture_join_and_leave(fixture, "friend",
                           (const char *[]){"TOPPLE_PASSWORD= open sesame ", NULL});
    fixture_type(fixture, "password\nsay open", "chat: the server: open");
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"),
                  (const char *[]){"TOPPLE_PASSWORD=barley", NULL});
    process_wait_for(&fixture->server, "offered a password, and declined to join without one");
    fixture_join_and_leave(fixture, "stranger", NULL);
    fixture_type(fixture, "players", "player  bot 1");
    assert_null(strstr(process_output(&fixture->server), "sesame"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_mistake_is_answered_and_the_report_stays_alone_on_standard_output),
        WITH_FIXTURE(a_kicked_player_is_told_so_and_may_return),
        WITH_FIXTURE(a_long_name_is_cut_to_leave_room_for_the_bots_number),
        WITH_FIXTURE(a_ban_outlasts_a_restart_until_it_is_lifted),
        WITH_FIXTURE(the_address_and_the_password_change_for_newcomers_alone),
        WITH_FIXTURE(bots_play_on_through_new_worlds_and_the_replay_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
