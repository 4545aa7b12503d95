// What a host's client writes to its server's console, and what it makes of the replies.

#include "client/connection/server_console.h"
#include "common/base/memory.h"
#include "tests/support/test.h"

#define STAMP "2031-05-04T18:02:11Z "
#define REPORT "info: listening on 0.0.0.0:7448 with 12 bodies, for anyone"

static void the_server_says_where_it_listens_and_for_whom(void **state) {
    (void)state;
    Listening listening;
    assert_int_equal(server_line_read(STAMP REPORT, &listening), SERVER_LINE_LISTENING);
    assert_string_equal(listening.address.host, "0.0.0.0");
    assert_int_equal(listening.address.port, 7448);
    assert_false(listening.has_password);
    server_line_read(STAMP
                     "info: listening on 127.0.0.1:9 with 1 bodies, for those with the password",
                     &listening);
    assert_true(listening.has_password);
}

static void no_chat_or_error_passes_for_that_line(void **state) {
    (void)state;
    const char *logged[] = {STAMP "info: chat: #1 \"Bo\": " STAMP REPORT,
                            STAMP REPORT ": cannot read this scene",
                            STAMP "info: listening on 0.0.0.0:7448"};
    Listening listening;
    for (size_t i = 0; i < COUNT_OF(logged); i++)
        assert_int_equal(server_line_read(logged[i], &listening), SERVER_LINE_LOG);
    assert_int_equal(server_line_read("now playing " STAMP REPORT, &listening), SERVER_LINE_ANSWER);
    assert_int_equal(server_line_read(REPORT, &listening), SERVER_LINE_ANSWER);
}

static const ServerCommand OPEN[] = {{SERVER_COMMAND_PASSWORD, " a b "},
                                     {SERVER_COMMAND_LISTEN, "0.0.0.0"}};

static void the_game_opens_only_once_its_own_password_is_confirmed(void **state) {
    (void)state;
    CommandQueue queue = {0};
    CommandOutcome outcome;
    assert_true(command_queue_add(&queue, &(ServerCommand){SERVER_COMMAND_PASSWORD, ""}, 1));
    assert_true(command_queue_add(&queue, OPEN, COUNT_OF(OPEN)));
    const char *lines[] = {"password\n", "password  a b \n", "listen 0.0.0.0\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_string_equal(command_queue_take(&queue), lines[i]);
        assert_null(command_queue_take(&queue));
        assert_true(command_queue_on_reply(&queue, NULL, &outcome));
        assert_false(outcome.has_failed);
        assert_int_equal(outcome.is_last, i != 1);
    }
    assert_false(command_queue_on_reply(&queue, "a stray line", &outcome));
}

static void a_failure_drops_what_needed_it_and_no_more(void **state) {
    (void)state;
    CommandQueue queue = {0};
    CommandOutcome outcome;
    const ServerCommand game[] = {
        {SERVER_COMMAND_SCENE, "a.json"}, {SERVER_COMMAND_MODE, "par"}, {SERVER_COMMAND_BOTS, "2"}};
    command_queue_add(&queue, OPEN, COUNT_OF(OPEN));
    command_queue_add(&queue, game, COUNT_OF(game));
    command_queue_add(&queue, &(ServerCommand){.kind = SERVER_COMMAND_RESUME}, 1);
    const char *exchanges[][2] = {{"password  a b \n", "that is the admins' password"},
                                  {"scene a.json\n", "a.json: cannot read this scene"},
                                  {"resume\n", "now playing castle"}};
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        assert_string_equal(command_queue_take(&queue), exchanges[i][0]);
        assert_true(command_queue_on_reply(&queue, exchanges[i][1], &outcome));
        assert_int_equal(outcome.has_failed, i < 2);
    }
    assert_null(command_queue_take(&queue));
}

static void a_full_queue_takes_no_part_of_a_sequence(void **state) {
    (void)state;
    CommandQueue queue = {0};
    for (int i = 1; i < MAX_QUEUED_COMMANDS; i++) assert_true(command_queue_add(&queue, OPEN, 1));
    assert_false(command_queue_add(&queue, OPEN, COUNT_OF(OPEN)));
    assert_true(command_queue_add(&queue, &(ServerCommand){.kind = SERVER_COMMAND_RESUME}, 1));
    for (int i = 1; i < MAX_QUEUED_COMMANDS; i++) {
        assert_string_equal(command_queue_take(&queue), "password  a b \n");
        command_queue_on_reply(&queue, NULL, &(CommandOutcome){0});
    }
    assert_string_equal(command_queue_take(&queue), "resume\n");
}

static void a_bind_address_is_the_only_one_that_others_reach(void **state) {
    (void)state;
    const struct {
        IpText bind;
        const char *private, *public;
    } cases[] = {{{""}, "127.0.0.1", "0.0.0.0"},
                 {{"192.0.2.7"}, "127.0.0.1", "192.0.2.7"},
                 {{"127.0.0.2"}, "127.0.0.2", "127.0.0.2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        HostingOptions hosting = {.bind = cases[i].bind};
        assert_string_equal(hosting_address(&hosting, false), cases[i].private);
        assert_string_equal(hosting_address(&hosting, true), cases[i].public);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_server_says_where_it_listens_and_for_whom),
        cmocka_unit_test(no_chat_or_error_passes_for_that_line),
        cmocka_unit_test(the_game_opens_only_once_its_own_password_is_confirmed),
        cmocka_unit_test(a_failure_drops_what_needed_it_and_no_more),
        cmocka_unit_test(a_full_queue_takes_no_part_of_a_sequence),
        cmocka_unit_test(a_bind_address_is_the_only_one_that_others_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
