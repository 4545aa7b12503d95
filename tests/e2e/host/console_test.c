// The console of a real server, with bots playing.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/host/stage.h"

#define ONE_BOX "{\"bodies\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 3, 0]}]}"

static void a_mistake_is_answered_and_the_report_stays_alone_on_standard_output(void **state) {
    Stage *stage = *state;
    stage_host(stage,
               SERVER_AFTER("exec >report", "--scene=classic", "--port=0", "--name=Keep",
                            "--log-level=error"),
               NULL);
    stage_type(stage, "stauts", "did you mean status?");
    stage_type(stage, "quit\x01", "not plain text");
    dprintf(stage->console, "quit%5000s", "");
    stage_type(stage, "", "longer than 1000 bytes");
    stage_type(stage, "status", "Keep on 127.0.0.1:");
    stage_type(stage, "help", "unban ADDRESS");
    dprintf(stage->console, "quit\n");
    assert_int_equal(process_finish(&stage->server), 0);
    assert_null(strstr(process_output(&stage->server), "stopping"));

    json_t *report = json_load_file("report", 0, NULL);
    assert_at_least(number_in(report, "ticks"), 1);
    json_decref(report);
}

static void a_kicked_player_is_told_so_and_may_return(void **state) {
    Stage *stage = *state;
    stage_host(stage, SERVER("--scene=classic", "--port=0"), NULL);
    process_start(&stage->bots, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&stage->server, "joined: #0 127.0.0.1 \"bot 1\"; 1 playing");
    stage_type(stage, "players", "player  bot 1");
    stage_type(stage, "say 100%s", "chat: the server: 100%s");
    stage_type(stage, "kick bot 1", "left (kicked): #0 127.0.0.1 \"bot 1\"; 0 playing");
    assert_int_equal(process_finish(&stage->bots), 1);

    stage_visit(stage, "visitor", NULL);
    process_wait_for(&stage->server, "left (quit): #0");
}

static void a_long_name_is_cut_to_leave_room_for_the_bots_number(void **state) {
    Stage *stage = *state;
    stage_host(stage, SERVER("--scene=classic", "--port=0"), NULL);
    process_start(&stage->bots,
                  BOTS(stage->address, "--count=2", "--duration=600",
                       "--name=abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz"),
                  NULL);
    process_wait_for(&stage->server, "zabcdefghijklmnopqrst 2\"");
}

static void a_ban_outlasts_a_restart_until_it_is_lifted(void **state) {
    Stage *stage = *state;
    const char **server = SERVER("--scene=classic", "--port=0", "--ban-file=bans");
    stage_host(stage, server, NULL);
    process_start(&stage->bots, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&stage->server, "1 playing");
    stage_type(stage, "ban 0", "left (banned): #0");
    assert_ends_saying(&stage->bots, 1, "banned");

    stage_host(stage, server, NULL);
    stage_type(stage, "bans", "127.0.0.1\n1 banned");
    process_start(&stage->bots, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    assert_ends_saying(&stage->bots, 1, "banned");
    process_wait_for(&stage->server, "refused 127.0.0.1: banned");
    stage_type(stage, "unban 127.0.0.1", "unbanned 127.0.0.1");
    stage_visit(stage, "visitor", NULL);
    struct stat bans;
    assert_int_equal(stat("bans", &bans), 0);
    assert_int_equal(bans.st_size, 0);
}

static void bots_play_on_through_new_worlds_and_the_replay_agrees(void **state) {
    Stage *stage = *state;
    write_file("my box.json", ONE_BOX);
    write_file("bad.json", "{\"bodies\": [{\"shape\": \"cube\"}]}");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--record=game", "--metrics=0"), NULL);
    process_start(&stage->bots, BOTS(stage->address, "--count=3", "--duration=600"), NULL);
    process_wait_for(&stage->server, "3 playing");
    stage_type(stage, "scene bad.json", " (the game goes on)");
    stage_type(stage, "scene pipe", "not an ordinary file");
    stage_type(stage, "scene my box.json\nstatus", "scene my box.json at tick");
    unlink("my box.json");
    stage_type(stage, "reset\nsay again", "chat: the server: again");
    assert_non_null(strstr(process_wait_for(&stage->server, "now playing my"), "now playing my"));
    stage_await_metric(stage, "\ntopple_shots ", 3);  // the new world began with none
    assert_null(strstr(process_output(&stage->server), "left ("));
    stage_type(stage, "quit", "stopping, with 3 playing");
    assert_int_equal(process_finish(&stage->server), 0);

    process_start(&stage->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&stage->other), 0);
    json_t *live = report_of(&stage->server), *replay = report_of(&stage->other);
    assert_near(number_in(live, "players_joined"), 3, 0);
    assert_near(number_in(live, "bodies"), 1, 0);
    assert_near(number_in(replay, "ticks"), number_in(live, "ticks"), 0);
    assert_true(json_equal(json_object_get(replay, "hash"), json_object_get(live, "hash")));
    json_decref(live);
    json_decref(replay);
}

static void the_address_and_the_password_change_for_newcomers_alone(void **state) {
    Stage *stage = *state;
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--log-level=debug"), NULL);
    process_start(&stage->other, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    process_wait_for(&stage->server, "1 playing");
    stage_type(stage, "pasword open sesame", "did you mean password?");
    stage_type(stage, "password  open sesame ", "for those with the password");
    stage_type(stage, "listen 127.0.0.2", "listening on 127.0.0.2:");
    stage_type(stage, "listen here", "not an IPv4 address");
    snprintf(stage->address, sizeof stage->address, "127.0.0.2:%s", stage->port);
    process_start(&stage->bots, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    assert_ends_saying(&stage->bots, 1, "password");
    stage_visit(stage, "friend", (const char *[]){"TOPPLE_PASSWORD= open sesame ", NULL});
    stage_type(stage, "password\nsay open", "chat: the server: open");
    stage_visit(stage, "stranger", NULL);
    stage_type(stage, "players", "player  bot 1");
    assert_null(strstr(process_output(&stage->server), "sesame"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAGE(a_mistake_is_answered_and_the_report_stays_alone_on_standard_output),
        ON_STAGE(a_kicked_player_is_told_so_and_may_return),
        ON_STAGE(a_long_name_is_cut_to_leave_room_for_the_bots_number),
        ON_STAGE(a_ban_outlasts_a_restart_until_it_is_lifted),
        ON_STAGE(the_address_and_the_password_change_for_newcomers_alone),
        ON_STAGE(bots_play_on_through_new_worlds_and_the_replay_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
