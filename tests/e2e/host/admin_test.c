// Commands from the chat, by real clients on a real server.
#include <string.h>

#include "client/connection/connection.h"
#include "tests/e2e/host/fixture.h"

static Connection *admin, *guest;

static void service_both(Nanoseconds limit) {
    assert_true(patience_lasts(limit));
    if (admin) connection_service(admin, clock_now());
    connection_service(guest, clock_now());
}

static ClientState state_of(const Connection *connection) {
    return client_session_state(connection_session(connection));
}

static void assert_hears_next(Connection *listener, const char *words) {
    ChatLine heard;
    for (Nanoseconds limit = patience_begin();
         !client_session_take_chat(connection_session(listener), &heard);)
        service_both(limit);
    if (!strstr(heard.line.text, words)) fail_msg("no \"%s\" in: %s", words, heard.line.text);
}

static int host_an_admin_and_a_guest(void **state) {
    int status = fixture_set_up(state);
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0"),
                 (const char *[]){"TOPPLE_ADMIN_PASSWORD=mellon", NULL});
    Address address;
    Error error;
    assert_true(address_parse(fixture->address, &address, &error));
    admin = connection_open(&address, &(JoinOptions){{"Ada"}, .password = {"mellon"}}, 1, &error);
    guest = connection_open(&address, &(JoinOptions){.name = {"Bo"}}, 2, &error);
    for (Nanoseconds limit = patience_begin();
         !strstr(process_output(&fixture->server), "2 playing");)
        service_both(limit);
    assert_hears_next(admin, "A shooting range");
    assert_hears_next(guest, "A shooting range");
    return status;
}

static int leave(void **state) {
    connection_close(admin);
    connection_close(guest);
    return fixture_tear_down(state);
}

static void say(Connection *speaker, const char *text) {
    assert_true(client_session_say(connection_session(speaker), text));
}

static void an_admin_alone_is_answered_and_may_not_load_a_file(void **state) {
    HostFixture *fixture = *state;
    write_file("empty.json", "{}");
    say(admin, "/scene empty.json");
    assert_hears_next(admin, "only the console may load a file");
    say(admin, "/reset");
    assert_hears_next(admin, "now playing classic");
    assert_hears_next(guest, "now playing classic");
    say(admin, "/mode par");
    assert_hears_next(guest, "the mode is now par");
    say(admin, "/say hello");
    assert_hears_next(guest, "hello");
    process_wait_for(&fixture->server, "\"Ada\": /reset");
}

static void a_new_scene_says_what_to_do_but_a_lesson_has_its_captions(void **state) {
    (void)state;
    say(admin, "/scene lesson-6");
    assert_hears_next(guest, "now playing lesson-6");
    say(admin, "/scene trebuchet");
    assert_hears_next(guest, "now playing trebuchet");
    assert_hears_next(guest, "Shoot the red catch");
}

static void a_guest_cannot_command_and_an_admin_can_kick(void **state) {
    HostFixture *fixture = *state;
    say(guest, "/kick Ada");
    say(guest, "still here?");
    assert_hears_next(admin, "still here?");
    process_wait_for(&fixture->server, "\"Bo\": still here?");
    say(admin, "/kick bo");
    assert_hears_next(admin, "kicked #");
    for (Nanoseconds limit = patience_begin(); state_of(guest) != CLIENT_ENDED;)
        service_both(limit);
    assert_int_equal(state_of(admin), CLIENT_PLAYING);
}

static void an_admin_can_neither_lock_themselves_out_nor_let_others_in(void **state) {
    HostFixture *fixture = *state;
    say(admin, "/ban Bo");
    assert_hears_next(admin, "127.0.0.1 is your own address too");
    say(admin, "/listen 127.0.0.2");
    assert_hears_next(admin, "for the server's console alone");
    say(admin, "/password sesame");
    assert_hears_next(admin, "for the server's console alone");
    process_wait_for(&fixture->server, "\"Ada\": /password\n");
}

static void ask(Connection *asker, LabRequestKind kind) {
    assert_true(client_session_ask(connection_session(asker), &(LabRequest){.kind = kind}));
}

static void await_pause(bool is_paused) {
    for (Nanoseconds limit = patience_begin();
         client_session_lab(connection_session(guest))->is_paused != is_paused;)
        service_both(limit);
}

static void only_an_admin_may_pause_and_the_pause_ends_when_they_leave(void **state) {
    (void)state;
    ask(guest, LAB_PAUSE);
    assert_hears_next(guest, "the lab is for admins");
    ask(admin, LAB_PAUSE);
    assert_hears_next(guest, "Ada paused the world");
    await_pause(true);
    connection_close(admin);
    admin = NULL;
    await_pause(false);
}

static void help_fits_the_chat(void **state) {
    (void)state;
    say(admin, "/help");
    say(admin, "/help rewind");
    assert_hears_next(admin, "/status  /players  /kick PLAYER");
    assert_hears_next(admin, "/pause");
    assert_hears_next(admin, "/gravity G");
    assert_hears_next(admin, "/help [NAME]");
    assert_hears_next(admin, "/rewind SECONDS: pause, and go back");
}

#define WITH_TWO(test) cmocka_unit_test_setup_teardown(test, host_an_admin_and_a_guest, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_TWO(an_admin_alone_is_answered_and_may_not_load_a_file),
        WITH_TWO(only_an_admin_may_pause_and_the_pause_ends_when_they_leave),
        WITH_TWO(an_admin_can_neither_lock_themselves_out_nor_let_others_in),
        WITH_TWO(a_new_scene_says_what_to_do_but_a_lesson_has_its_captions),
        WITH_TWO(help_fits_the_chat),
        WITH_TWO(a_guest_cannot_command_and_an_admin_can_kick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
