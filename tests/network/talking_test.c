#include <stdio.h>
#include <string.h>

#include "tests/network/worlds.h"

static RigClient *join_as(Rig *rig, const char *name, uint8_t token, LinkFaults faults) {
    RigClient *client = rig_join_as(rig, faults, &(Identity){name_from(name), {token}});
    rig_run(rig, SECONDS(faults.loss > 0 ? 4 : 0.5));
    assert_int_equal(client_session_state(client->session), CLIENT_PLAYING);
    return client;
}

static const char *name_seen_by(const RigClient *client, uint32_t player) {
    return client_session_roster(client->session)->players[player].name.text;
}

static SessionEvent last_event(Rig *rig) {
    SessionEvent event;
    assert_true(sessions_take_event(rig->sessions, &event));
    while (sessions_take_event(rig->sessions, &event)) continue;
    return event;
}

static void everyone_learns_the_names_which_are_kept_apart(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){.name = "Yard\n2"}, 1);
    RigClient *first = join_as(rig, "Ann", 0, AWFUL_LINK);
    RigClient *second = join_as(rig, "ann", 0, GOOD_LINK);
    join_as(rig, "", 0, GOOD_LINK);
    RigClient *last = join_as(rig, "Server", 0, AWFUL_LINK);
    rig_run(rig, SECONDS(5));
    const char *expected[] = {"Ann", "ann (2)", "player", "Server (2)", ""};
    for (uint32_t id = 0; id < 5; id++) {
        assert_string_equal(name_seen_by(first, id), expected[id]);
        assert_string_equal(name_seen_by(last, id), expected[id]);
    }
    assert_string_equal(client_session_roster(last->session)->server_name.text, "Yard?2");

    assert_true(client_session_rename(last->session, "보라"));
    rig_leave(rig, second);
    rig_run(rig, SECONDS(8));
    assert_string_equal(name_seen_by(first, 1), "");
    assert_string_equal(name_seen_by(first, client_session_player(last->session)), "보라");
    rig_destroy(rig);
}

static void every_line_arrives_once_and_in_order_on_a_full_thin_and_awful_link(void **state) {
    (void)state;
    enum { LINES = 40 };
    Rig *rig = rig_from(bouncing_scene(15), (SessionsConfig){.kbit_s = MIN_BANDWIDTH_KBIT_S}, 1);
    RigClient *speaker = join_as(rig, "a", 0, AWFUL_LINK),
              *hearer = join_as(rig, "b", 0, AWFUL_LINK);
    char text[MAX_LINE_BYTES + 1];
    int said = 0, heard = 0;
    for (int tick = 0; heard < LINES; tick++) {
        assert_at_most(tick, SECONDS(180));
        snprintf(text, sizeof text, "%0*d", said % 2 ? MAX_LINE_BYTES : 1, said);
        if (said < LINES && client_session_say(speaker->session, text)) said++;
        rig_run(rig, 1);
        for (ChatLine line; client_session_take_chat(hearer->session, &line); heard++) {
            assert_int_equal(strtol(line.line.text, NULL, 10), heard);
            assert_string_equal(line.name.text, "a");
        }
    }
    assert_at_most(hearer->down_meter.fullest_second * 0.008, MIN_BANDWIDTH_KBIT_S);
    assert_at_most(speaker->up_meter.fullest_second * 0.008, UPLINK_KBIT_S);
    rig_destroy(rig);
}

static void a_flood_of_chat_is_taken_at_the_stated_rate(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *speaker = join_as(rig, "a", 0, GOOD_LINK);
    int said = 0, heard = 0;
    while (client_session_say(speaker->session, "hey")) said++;
    assert_int_equal(said, NOTE_WINDOW);
    rig_run(rig, SECONDS(10));
    for (ChatLine line; client_session_take_chat(speaker->session, &line);) heard++;
    assert_between(heard, 10 * LINES_PER_SECOND, LINES_AT_ONCE + 10 * LINES_PER_SECOND);
    rig_destroy(rig);
}

static void only_an_admin_gives_commands_and_nobody_else_hears_them(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *admin = rig_join(rig, GOOD_LINK);
    sessions_grant_admin(rig->sessions, 0);
    RigClient *other = join_as(rig, "b", 0, GOOD_LINK);
    assert_int_equal(last_event(rig).kind, SESSION_JOINED);
    assert_true(client_session_roster(other->session)->players[0].is_admin);

    client_session_say(admin->session, "/kick b");
    rig_run(rig, SECONDS(0.5));
    client_session_say(other->session, "/quit");
    rig_run(rig, SECONDS(0.5));
    SessionEvent event = last_event(rig);
    assert_true(event.kind == SESSION_COMMAND && event.player == 0);
    assert_string_equal(event.line.text, "kick b");
    ChatLine line;
    assert_false(client_session_take_chat(admin->session, &line));
    assert_true(client_session_take_chat(other->session, &line));
    assert_true(line.is_notice && strstr(line.line.text, "only admins"));
    assert_false(client_session_take_chat(other->session, &line));

    sessions_dismiss(rig->sessions, 1, DISCONNECT_KICKED, &rig->outbox);
    rig_end_tick(rig);
    assert_non_null(strstr(client_session_ending(other->session), "kicked"));
    event = last_event(rig);
    assert_true(event.kind == SESSION_LEFT && event.disconnect_reason == DISCONNECT_KICKED);
    assert_string_equal(event.info.name.text, "b");
    rig_destroy(rig);
}

static void a_token_takes_back_its_place_and_name_on_a_full_server(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){.max_players = 1}, 1);
    RigClient *before = join_as(rig, "Ann", 7, GOOD_LINK);
    RigClient *stranger = rig_join_as(rig, GOOD_LINK, &(Identity){name_from("Ann"), {8}});
    rig_run(rig, SECONDS(0.5));
    assert_non_null(strstr(client_session_ending(stranger->session), "full"));
    RigClient *after = join_as(rig, "Ann", 7, GOOD_LINK);
    assert_non_null(strstr(client_session_ending(before->session), "joined again"));
    assert_string_equal(name_seen_by(after, 0), "Ann");
    rig_destroy(rig);
}

static void a_stalled_player_misses_the_oldest_lines_and_gets_the_newest(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_as(rig, "a", 0, GOOD_LINK);
    client->is_frozen = true;
    for (int i = 0; i < 600; i++) {
        sessions_say(rig->sessions, i < 599 ? "old" : "new");
        rig_run(rig, 1);
    }
    client->is_frozen = false;
    int heard = 0;
    ChatLine line = {0};
    for (int tick = 0; tick < SECONDS(10); tick++) {
        rig_run(rig, 1);
        while (client_session_take_chat(client->session, &line)) heard++;
    }
    assert_between(heard, 256, 256 + NOTE_WINDOW);
    assert_string_equal(line.line.text, "new");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_learns_the_names_which_are_kept_apart),
        cmocka_unit_test(every_line_arrives_once_and_in_order_on_a_full_thin_and_awful_link),
        cmocka_unit_test(a_flood_of_chat_is_taken_at_the_stated_rate),
        cmocka_unit_test(only_an_admin_gives_commands_and_nobody_else_hears_them),
        cmocka_unit_test(a_token_takes_back_its_place_and_name_on_a_full_server),
        cmocka_unit_test(a_stalled_player_misses_the_oldest_lines_and_gets_the_newest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
