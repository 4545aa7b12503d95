// What a client with a password does, on loopback, about a server that cannot prove it.

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "client/connection/visit.h"
#include "common/base/memory.h"
#include "common/net/transport/transport.h"
#include "tests/process/process.h"
#include "tests/support/test.h"

enum { BOTS = 8 };

/// Answers each connection's first hello with the wrong password.
typedef struct {
    Transport *transport;
    DisconnectReason
        disconnect_reason;  // for a client that has read the answer; DISCONNECT_NONE to say nothing
    bool has_answered[BOTS], was_read[BOTS];
    int guesses;  // answers that were read
} Impostor;

typedef struct {
    Process server, bots;
    Address address;
    Impostor impostor;
    Visit visit;
} Stage;

static int set_up(void **state) {
    Stage *stage = *state = memory_allocate(1, sizeof *stage);
    stage->address = (Address){"127.0.0.1", 0};
    unsetenv(PASSWORD_VARIABLE);
    unsetenv(ADMIN_PASSWORD_VARIABLE);
    return 0;
}

static int tear_down(void **state) {
    Stage *stage = *state;
    visit_dispose(&stage->visit);
    process_dispose(&stage->server);
    process_dispose(&stage->bots);
    if (stage->impostor.transport) transport_close(stage->impostor.transport, DISCONNECT_LEFT);
    free(stage);
    return 0;
}

/// On the same port as the last. `setting` gives it a password, or is NULL.
static void start_server(Stage *stage, const char *setting) {
    char port[16];
    snprintf(port, sizeof port, "--port=%d", stage->address.port);
    const char *arguments[] = {SERVER_PATH, "--scene=classic", "--bind=127.0.0.1", port, NULL};
    process_start(&stage->server, arguments, (const char *[]){setting, NULL});
    const char *rest = process_wait_for(&stage->server, "listening on 127.0.0.1:");
    stage->address.port = (uint16_t)strtol(rest, NULL, 10);
}

static void stop_server(Stage *stage) {
    kill(stage->server.id, SIGTERM);
    process_finish(&stage->server);
}

static void start_impostor(Stage *stage, DisconnectReason disconnect_reason) {
    Error error;
    stage->impostor = (Impostor){transport_listen(&stage->address, BOTS, &error),
                                 .disconnect_reason = disconnect_reason};
    assert_non_null(stage->impostor.transport);
}

static void hear_hello(Impostor *impostor, uint32_t peer, const HandshakeHello *hello) {
    Datagram reply = {.peer = peer};
    if (!handshake_offers_password(hello)) {
        impostor->guesses += !impostor->was_read[peer];
        impostor->was_read[peer] = true;
        reply.disconnect_reason = impostor->disconnect_reason;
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
        hear_hello(impostor, event.peer, &hello);
    }
    transport_flush(impostor->transport);
}

static VisitNews await_news(Stage *stage) {
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        run_impostor(&stage->impostor);
        assert_at_most(stage->impostor.guesses, 1);
        VisitNews news = visit_update(&stage->visit, clock_now());
        if (news != NEWS_NONE) return news;
    }
    return NEWS_NONE;
}

static void join_and_lose_the_server(Stage *stage, const char *setting) {
    start_server(stage, setting);
    visit_join(&stage->visit, &stage->address, &(Password){"sesame"});
    assert_int_equal(await_news(stage), NEWS_JOINED);
    stop_server(stage);
    assert_int_equal(await_news(stage), NEWS_LOST);
}

static void assert_one_wrong_answer_ends_the_rejoining(Stage *stage,
                                                       DisconnectReason disconnect_reason) {
    join_and_lose_the_server(stage, PASSWORD_VARIABLE "=sesame");
    start_impostor(stage, disconnect_reason);
    assert_int_equal(await_news(stage), NEWS_ENDED);
    assert_int_equal(stage->impostor.guesses, 1);
    assert_string_equal(stage->visit.ending.reason.message, "that password is wrong");
}

static void a_wrong_answer_and_then_silence_ends_the_rejoining(void **state) {
    assert_one_wrong_answer_ends_the_rejoining(*state, DISCONNECT_NONE);
}

static void a_wrong_answer_and_then_no_room_ends_the_rejoining(void **state) {
    assert_one_wrong_answer_ends_the_rejoining(*state, DISCONNECT_SERVER_FULL);
}

static void a_server_that_lost_its_password_is_joined_only_on_request(void **state) {
    Stage *stage = *state;
    join_and_lose_the_server(stage, PASSWORD_VARIABLE "=sesame");
    start_server(stage, NULL);
    assert_int_equal(await_news(stage), NEWS_ENDED);
    assert_true(stage->visit.ending.is_server_open);
    assert_null(strstr(process_output(&stage->server), "joined"));

    visit_retry(&stage->visit, &(Password){0});
    assert_int_equal(await_news(stage), NEWS_JOINED);
    stop_server(stage);
    assert_int_equal(await_news(stage), NEWS_LOST);
    start_server(stage, NULL);
    assert_int_equal(await_news(stage), NEWS_REJOINED);
}

static void an_admin_rejoins_as_an_admin_or_not_at_all(void **state) {
    Stage *stage = *state;
    join_and_lose_the_server(stage, ADMIN_PASSWORD_VARIABLE "=sesame");
    start_server(stage, ADMIN_PASSWORD_VARIABLE "=sesame");
    assert_int_equal(await_news(stage), NEWS_REJOINED);
    stop_server(stage);
    assert_int_equal(await_news(stage), NEWS_LOST);
    start_server(stage, PASSWORD_VARIABLE "=sesame");
    assert_int_equal(await_news(stage), NEWS_ENDED);
    assert_non_null(strstr(stage->visit.ending.reason.message, "no longer makes you an admin"));

    visit_retry(&stage->visit, NULL);
    assert_int_equal(await_news(stage), NEWS_JOINED);
}

static void start_bots(Stage *stage) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", stage->address.port);
    process_start(&stage->bots,
                  (const char *[]){BOTS_PATH, address, "--count=8", "--duration=1", NULL},
                  (const char *[]){PASSWORD_VARIABLE "=sesame", NULL});
}

static void bots_with_a_password_refuse_an_open_server_and_say_why(void **state) {
    Stage *stage = *state;
    start_server(stage, NULL);
    start_bots(stage);
    assert_int_equal(process_finish(&stage->bots), 1);
    assert_non_null(strstr(process_output(&stage->bots), "does not know that password"));
    assert_null(strstr(process_output(&stage->server), "joined"));
}

static void a_crowd_of_bots_reads_one_wrong_answer_in_all(void **state) {
    Stage *stage = *state;
    start_impostor(stage, DISCONNECT_SERVER_FULL);
    start_bots(stage);
    for (Nanoseconds limit = patience_begin(); !strstr(process_output(&stage->bots), "bots: ");) {
        assert_true(patience_lasts(limit));
        run_impostor(&stage->impostor);
    }
    assert_int_equal(process_finish(&stage->bots), 1);
    assert_int_equal(stage->impostor.guesses, 1);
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
