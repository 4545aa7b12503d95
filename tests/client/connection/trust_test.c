// What a client with a password does, on loopback, about a server that cannot prove it.

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "client/connection/manager.h"
#include "common/base/memory.h"
#include "common/net/transport/transport.h"
#include "tests/process/process.h"
#include "tests/support/test.h"

enum { BOTS = 8 };

/// Answers each connection's first hello with the wrong password.
typedef struct {
    Transport *transport;
    DisconnectReason reason;  // for a client that has read the answer; DISCONNECT_NONE for silence
    bool has_answered[BOTS], was_read[BOTS];
    int guesses;  // answers that were read
} Impostor;

typedef struct {
    Process server, bots;
    Address address;
    Impostor impostor;
    ConnectionManager manager;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = memory_allocate(1, sizeof *fixture);
    fixture->address = (Address){"127.0.0.1", 0};
    unsetenv(PASSWORD_VARIABLE);
    unsetenv(ADMIN_PASSWORD_VARIABLE);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    manager_dispose(&fixture->manager);
    process_dispose(&fixture->server);
    process_dispose(&fixture->bots);
    if (fixture->impostor.transport) transport_close(fixture->impostor.transport, DISCONNECT_LEFT);
    free(fixture);
    return 0;
}

/// On the same port as the last. `setting` gives it a password, or is NULL.
static void start_server(Fixture *fixture, const char *setting) {
    char port[16];
    snprintf(port, sizeof port, "--port=%d", fixture->address.port);
    const char *arguments[] = {SERVER_PATH, "--scene=classic", "--bind=127.0.0.1", port, NULL};
    process_start(&fixture->server, arguments, (const char *[]){setting, NULL});
    const char *rest = process_wait_for(&fixture->server, "listening on 127.0.0.1:");
    fixture->address.port = (uint16_t)strtol(rest, NULL, 10);
}

static void stop_server(Fixture *fixture) {
    kill(fixture->server.id, SIGTERM);
    process_finish(&fixture->server);
}

static void start_impostor(Fixture *fixture, DisconnectReason disconnect_reason) {
    Error error;
    fixture->impostor =
        (Impostor){transport_listen(&fixture->address, BOTS, &error), .reason = disconnect_reason};
    assert_non_null(fixture->impostor.transport);
}

static void on_hello(Impostor *impostor, uint32_t peer, const HandshakeHello *hello) {
    Datagram reply = {.peer = peer};
    if (!handshake_offers_password(hello)) {
        impostor->guesses += !impostor->was_read[peer];
        impostor->was_read[peer] = true;
        reply.disconnect_reason = impostor->reason;
        if (reply.disconnect_reason != DISCONNECT_NONE) transport_send(impostor->transport, &reply);
    } else if (!impostor->has_answered[peer]) {
        impostor->has_answered[peer] = true;
        HandshakeAnswer answer = handshake_begin_answer(0);
        Secret guess = secret_from("barley");
        Cipher cipher;
        handshake_answer_role(hello, ROLE_PLAYER, &guess, &answer, &cipher);
        reply.size = sizeof answer;
        memcpy(reply.bytes, &answer, sizeof answer);
        transport_send(impostor->transport, &reply);
    }
}

static void run_impostor(Impostor *impostor) {
    if (!impostor->transport) return;
    for (TransportEvent event; transport_poll(impostor->transport, &event);) {
        if (event.kind == TRANSPORT_CONNECTED)
            impostor->has_answered[event.peer] = impostor->was_read[event.peer] = false;
        if (event.kind != TRANSPORT_MESSAGE) continue;
        HandshakeHello hello;
        assert_int_equal(event.size, sizeof hello);
        memcpy(&hello, event.bytes, sizeof hello);
        on_hello(impostor, event.peer, &hello);
    }
    transport_flush(impostor->transport);
}

static ManagerEvent await_event(Fixture *fixture) {
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        run_impostor(&fixture->impostor);
        assert_at_most(fixture->impostor.guesses, 1);
        ManagerEvent event = manager_update(&fixture->manager, clock_now());
        if (event != MANAGER_NO_EVENT) return event;
    }
    return MANAGER_NO_EVENT;
}

static void join_and_lose_the_server(Fixture *fixture, const char *setting) {
    start_server(fixture, setting);
    manager_join(&fixture->manager, &fixture->address, &(Password){"sesame"});
    assert_int_equal(await_event(fixture), MANAGER_JOINED);
    stop_server(fixture);
    assert_int_equal(await_event(fixture), MANAGER_LOST);
}

static void assert_one_wrong_answer_ends_the_rejoining(Fixture *fixture,
                                                       DisconnectReason disconnect_reason) {
    join_and_lose_the_server(fixture, PASSWORD_VARIABLE "=sesame");
    start_impostor(fixture, disconnect_reason);
    assert_int_equal(await_event(fixture), MANAGER_ENDED);
    assert_int_equal(fixture->impostor.guesses, 1);
    assert_string_equal(fixture->manager.disconnection.reason.message, "that password is wrong");
}

static void a_wrong_answer_and_then_silence_ends_the_rejoining(void **state) {
    assert_one_wrong_answer_ends_the_rejoining(*state, DISCONNECT_NONE);
}

static void a_wrong_answer_and_then_no_room_ends_the_rejoining(void **state) {
    assert_one_wrong_answer_ends_the_rejoining(*state, DISCONNECT_SERVER_FULL);
}

static void a_server_that_lost_its_password_is_joined_only_on_request(void **state) {
    Fixture *fixture = *state;
    join_and_lose_the_server(fixture, PASSWORD_VARIABLE "=sesame");
    start_server(fixture, NULL);
    assert_int_equal(await_event(fixture), MANAGER_ENDED);
    assert_true(fixture->manager.disconnection.is_server_open);
    assert_null(strstr(process_output(&fixture->server), "joined"));

    manager_retry(&fixture->manager, &(Password){0});
    assert_int_equal(await_event(fixture), MANAGER_JOINED);
    stop_server(fixture);
    assert_int_equal(await_event(fixture), MANAGER_LOST);
    start_server(fixture, NULL);
    assert_int_equal(await_event(fixture), MANAGER_REJOINED);
}

static void an_admin_rejoins_as_an_admin_or_not_at_all(void **state) {
    Fixture *fixture = *state;
    join_and_lose_the_server(fixture, ADMIN_PASSWORD_VARIABLE "=sesame");
    start_server(fixture, ADMIN_PASSWORD_VARIABLE "=sesame");
    assert_int_equal(await_event(fixture), MANAGER_REJOINED);
    stop_server(fixture);
    assert_int_equal(await_event(fixture), MANAGER_LOST);
    start_server(fixture, PASSWORD_VARIABLE "=sesame");
    assert_int_equal(await_event(fixture), MANAGER_ENDED);
    assert_non_null(
        strstr(fixture->manager.disconnection.reason.message, "no longer makes you an admin"));

    manager_retry(&fixture->manager, NULL);
    assert_int_equal(await_event(fixture), MANAGER_JOINED);
}

static void start_bots(Fixture *fixture) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", fixture->address.port);
    process_start(&fixture->bots,
                  (const char *[]){BOTS_PATH, address, "--count=8", "--duration=1", NULL},
                  (const char *[]){PASSWORD_VARIABLE "=sesame", NULL});
}

static void bots_with_a_password_refuse_an_open_server_and_say_why(void **state) {
    Fixture *fixture = *state;
    start_server(fixture, NULL);
    start_bots(fixture);
    assert_int_equal(process_finish(&fixture->bots), 1);
    assert_non_null(strstr(process_output(&fixture->bots), "does not know that password"));
    assert_null(strstr(process_output(&fixture->server), "joined"));
}

static void a_crowd_of_bots_reads_one_wrong_answer_in_all(void **state) {
    Fixture *fixture = *state;
    start_impostor(fixture, DISCONNECT_SERVER_FULL);
    start_bots(fixture);
    for (Nanoseconds limit = patience_begin(); !strstr(process_output(&fixture->bots), "bots: ");) {
        assert_true(patience_lasts(limit));
        run_impostor(&fixture->impostor);
    }
    assert_int_equal(process_finish(&fixture->bots), 1);
    assert_int_equal(fixture->impostor.guesses, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_wrong_answer_and_then_silence_ends_the_rejoining),
        TEST(a_wrong_answer_and_then_no_room_ends_the_rejoining),
        TEST(a_server_that_lost_its_password_is_joined_only_on_request),
        TEST(an_admin_rejoins_as_an_admin_or_not_at_all),
        TEST(bots_with_a_password_refuse_an_open_server_and_say_why),
        TEST(a_crowd_of_bots_reads_one_wrong_answer_in_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
