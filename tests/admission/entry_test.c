// Who gets in, and what someone on the path can do about it.

#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/admission/harness.h"

#define LOCKED ((AdmissionConfig){.password = "sesame", .admin_password = "crown"})

static void assert_sees_the_wall(const Harness *harness, const HarnessClient *client) {
    assert_sees_the_world(harness->rig, &(RigClient){.session = client->session});
}

static void each_password_gives_its_own_role_and_no_other(void **state) {
    (void)state;
    const struct {
        const char *players, *admins, *given;
        Trust trust;
    } cases[] = {
        {NULL, NULL, NULL, TRUST_OPEN},
        {"", "", "stale", TRUST_NONE},
        {NULL, "crown", NULL, TRUST_OPEN},
        {NULL, "crown", "clown", TRUST_NONE},
        {NULL, "crown", "crown", TRUST_ADMIN},
        {"sesame", NULL, "sesame", TRUST_PLAYER},
        {"sesame", NULL, NULL, TRUST_NONE},
        {"sesame", NULL, "Sesame", TRUST_NONE},
        {"sesame", "crown", "", TRUST_NONE},
        {"sesame", "crown", "sesame", TRUST_PLAYER},
        {"sesame", "crown", "crown", TRUST_ADMIN},
        {"sesame", "crown", "sesam", TRUST_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Harness *harness = harness_create(
            (AdmissionConfig){.password = cases[i].players, .admin_password = cases[i].admins});
        HarnessClient *client = harness_connect(harness, ADDRESS(1), cases[i].given, BAD_LINK);
        bool is_in = cases[i].trust != TRUST_NONE;
        assert_int_equal(harness_settle(harness, client),
                         is_in ? DISCONNECT_NONE : DISCONNECT_WRONG_PASSWORD);
        assert_int_equal(secure_channel_trust(client->channel), cases[i].trust);
        harness_run(harness, SECONDS(1));
        PlayerInfo info = {0};
        assert_int_equal(sessions_player(harness->rig->sessions, 0, &info), is_in);
        assert_int_equal(info.is_admin, cases[i].trust == TRUST_ADMIN);
        harness_destroy(harness);
    }
}

static void a_new_password_is_for_newcomers_and_whoever_is_in_stays(void **state) {
    (void)state;
    Harness *harness = harness_create((AdmissionConfig){0});
    HarnessClient *first = harness_connect(harness, ADDRESS(1), NULL, GOOD_LINK);
    harness_settle(harness, first);
    admission_set_password(harness->admission, "sesame");
    assert_int_equal(harness_try_joining(harness, ADDRESS(2), NULL), DISCONNECT_WRONG_PASSWORD);
    assert_int_equal(harness_try_joining(harness, ADDRESS(3), "sesame"), DISCONNECT_NONE);
    admission_set_password(harness->admission, "");
    assert_int_equal(harness_try_joining(harness, ADDRESS(4), NULL), DISCONNECT_NONE);
    harness_run(harness, SECONDS(1));
    assert_int_equal(first->disconnect_reason, DISCONNECT_NONE);
    assert_sees_the_wall(harness, first);
    harness_destroy(harness);
}

static void the_handshake_adds_one_round_trip(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    harness_settle(harness,
                   harness_connect(harness, ADDRESS(1), "sesame", (LinkFaults){.lag = 100}));
    assert_between(time_to_seconds(harness->rig->now), 0.2, 0.22);
    harness_destroy(harness);
}

static void handshakes_survive_loss_repeats_and_reordering(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    for (int i = 0; i < 60; i++)
        harness_connect(harness, ADDRESS(i), i % 3 ? "sesame" : "barley", AWFUL_LINK);
    harness_run(harness, SECONDS(4));
    for (int i = 0; i < 60; i++)
        assert_int_equal(harness->clients[i].disconnect_reason,
                         i % 3 ? DISCONNECT_NONE : DISCONNECT_WRONG_PASSWORD);
    assert_int_equal(sessions_stats(harness->rig->sessions).players, 40);
    assert_int_equal(admission_stats(harness->admission).forged, 0);
    harness_destroy(harness);
}

static void play_goes_on_as_the_counters_wrap(void **state) {
    (void)state;
    Harness *harness = harness_create((AdmissionConfig){.first_counter = UINT16_MAX - 3});
    HarnessClient *client = harness_connect(harness, ADDRESS(1), NULL, AWFUL_LINK);
    harness_run(harness, SECONDS(SILENCE_TIMEOUT_SECONDS + 5));
    assert_int_equal(client_session_state(client->session), CLIENT_PLAYING);
    assert_int_equal(client->last_sent.bytes[1], 0);
    assert_int_equal(admission_stats(harness->admission).forged, 0);
    assert_sees_the_wall(harness, client);
    harness_destroy(harness);
}

static void another_version_is_told_which_side_is_old(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    HarnessClient *older = harness_connect(harness, ADDRESS(1), NULL, DEAD_LINK);
    HarnessClient *newer = harness_connect(harness, ADDRESS(1), NULL, DEAD_LINK);
    harness_deliver(harness, older, &(Datagram){.size = 3, .bytes = {1, 1, 0}});
    harness_deliver(harness, newer, &(Datagram){.size = 500, .bytes = {1, 0, 1}});
    harness_run(harness, 1);
    assert_int_equal(older->disconnect_reason, DISCONNECT_CLIENT_TOO_OLD);
    assert_int_equal(newer->disconnect_reason, DISCONNECT_SERVER_TOO_OLD);
    harness_destroy(harness);
}

typedef struct {
    Outbox up, down;
} Heard;

static bool listen_in(void *context, Datagram *datagram, bool is_from_server) {
    Heard *heard = context;
    array_push(is_from_server ? &heard->down : &heard->up, *datagram);
    return true;
}

static void forget(Heard *heard) {
    array_free(&heard->up);
    array_free(&heard->down);
}

/// Text in a message may begin at any bit.
static bool holds_text(const Datagram *datagram, const char *text) {
    for (int shift = 0; shift < 8; shift++) {
        uint8_t shifted[MAX_DATAGRAM_BYTES] = {0};
        for (size_t i = 0; i + 1 < datagram->size; i++)
            shifted[i] = (uint8_t)((datagram->bytes[i] | datagram->bytes[i + 1] << 8) >> shift);
        if (memmem(shifted, datagram->size, text, strlen(text))) return true;
    }
    return false;
}

/// All but the first, which is of the handshake.
static void assert_is_encrypted(const Outbox *heard) {
    assert_at_least(heard->count, 3);
    Message message;
    for (size_t i = 1; i < heard->count; i++) {
        const Datagram *datagram = &heard->items[i];
        assert_false(holds_text(datagram, "attack"));
        // Any bytes that happen to begin with its kind are a page of readings.
        assert_false(
            message_read(&message, datagram->bytes + 2, datagram->size - CIPHER_OVERHEAD_BYTES)
            && message.kind != MESSAGE_READINGS);
    }
}

static void a_listener_reads_no_chat_and_can_replay_nothing(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    Heard heard = {0};
    harness->rig->tap = listen_in;
    harness->rig->tap_context = &heard;
    HarnessClient *client = harness_connect(harness, ADDRESS(1), "crown", GOOD_LINK);
    harness_settle(harness, client);
    assert_true(client_session_say(client->session, "attack at dawn"));
    harness_run(harness, SECONDS(1));
    harness->rig->tap = NULL;

    Message chat = {MESSAGE_NOTES, .notes = {.count = 1, .items = {{.line = {"attack at dawn"}}}}};
    Datagram plain;
    assert_true(message_write(&chat, &plain, MAX_MESSAGE_BYTES));
    assert_true(holds_text(&plain, "attack"));
    assert_is_encrypted(&heard.up);
    assert_is_encrypted(&heard.down);

    uint64_t dropped = admission_stats(harness->admission).dropped;
    for (size_t i = 0; i < heard.up.count; i++)
        harness_deliver(harness, client, &heard.up.items[i]);
    assert_int_equal(admission_stats(harness->admission).dropped - dropped, heard.up.count);

    HarnessClient *mimic = harness_connect(harness, ADDRESS(2), NULL, DEAD_LINK);
    for (size_t i = 0; i < heard.up.count; i++) harness_deliver(harness, mimic, &heard.up.items[i]);
    assert_int_equal(admission_stats(harness->admission).forged, heard.up.count - 1);
    assert_int_equal(harness_settle(harness, mimic), DISCONNECT_SILENCE);
    assert_int_equal(admission_stats(harness->admission).admitted, 1);
    forget(&heard);
    harness_destroy(harness);
}

typedef struct {
    Random random;
    uint64_t spoiled_up;
} Vandal;

static bool spoil_a_third(void *context, Datagram *datagram, bool is_from_server) {
    Vandal *vandal = context;
    if (random_below(&vandal->random, 3) != 0) return true;
    uint32_t bit = random_below(&vandal->random, 8 * datagram->size);
    datagram->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    vandal->spoiled_up += !is_from_server;
    return true;
}

static void altered_datagrams_are_counted_and_act_as_losses(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    HarnessClient *client = harness_connect(harness, ADDRESS(1), "sesame", GOOD_LINK);
    harness_settle(harness, client);
    Vandal vandal = {.random = {1}};
    harness->rig->tap = spoil_a_third;
    harness->rig->tap_context = &vandal;
    harness_run(harness, SECONDS(10));
    assert_at_least(vandal.spoiled_up, 10);
    assert_int_equal(admission_stats(harness->admission).forged, vandal.spoiled_up);
    assert_sees_the_wall(harness, client);
    harness_destroy(harness);
}

static void a_false_server_has_one_answer_to_guess_with(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    HarnessClient *client = harness_connect(harness, ADDRESS(1), "sesame", DEAD_LINK);
    harness_run(harness, 1);
    HandshakeHello hello;
    memcpy(&hello, client->last_sent.bytes, sizeof hello);
    const char *guesses[] = {"barley", "sesame"};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        HandshakeAnswer answer = handshake_begin_answer(0);
        Secret secret = secret_from(guesses[i]);
        Cipher cipher;
        assert_true(handshake_answer_role(&hello, ROLE_PLAYER, &secret, &answer, &cipher));
        secure_channel_receive(client->channel, (uint8_t *)&answer, sizeof answer,
                               harness->rig->now);
        assert_int_equal(secure_channel_trust(client->channel), TRUST_NONE);
    }
    harness_destroy(harness);
}

static void a_server_that_proves_too_little_is_sent_nothing_but_hellos(void **state) {
    (void)state;
    const struct {
        AdmissionConfig server;
        Trust least;
        bool is_open;
    } cases[] = {
        {{0}, TRUST_NONE, true},
        {{.admin_password = "crown"}, TRUST_ADMIN, true},
        {{.password = "barley"}, TRUST_NONE, false},
        {{.password = "sesame"}, TRUST_ADMIN, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Harness *harness = harness_create(cases[i].server);
        Heard heard = {0};
        harness->rig->tap = listen_in;
        harness->rig->tap_context = &heard;
        HarnessClient *client = harness_connect(harness, ADDRESS(1), "sesame", BAD_LINK);
        secure_channel_require(client->channel, cases[i].least);
        assert_int_equal(harness_settle(harness, client), DISCONNECT_WRONG_PASSWORD);
        assert_int_equal(secure_channel_disconnection(client->channel).is_server_open,
                         cases[i].is_open);
        assert_at_least(heard.up.count, 2);
        for (size_t j = 0; j < heard.up.count; j++)
            assert_memory_equal(heard.up.items[j].bytes, heard.up.items[0].bytes,
                                offsetof(HandshakeHello, password_share));
        forget(&heard);
        harness_destroy(harness);
    }
}

static void an_unadmitted_peer_is_sent_no_more_than_it_sent_and_then_dismissed(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    HarnessClient *deaf = harness_connect(harness, ADDRESS(1), "sesame", GOOD_LINK);
    deaf->down.faults = DEAD_LINK;
    assert_int_equal(harness_settle(harness, deaf), DISCONNECT_SILENCE);
    assert_near(time_to_seconds(harness->rig->now), CONNECT_TIMEOUT_SECONDS, 0.05);
    AdmissionStats stats = admission_stats(harness->admission);
    assert_between(stats.bytes_out, 1, stats.bytes_in);
    assert_at_most(stats.bytes_in, CONNECT_TIMEOUT_SECONDS * UPLINK_KBIT_S * 1000.0 / 8);
    assert_int_equal(stats.admitted, 0);
    harness_destroy(harness);
}

static void what_was_meant_for_one_peer_never_reaches_the_next(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    HarnessClient *client = harness_connect(harness, ADDRESS(1), "sesame", GOOD_LINK);
    harness_settle(harness, client);
    outbox_add(&harness->outbox, client->peer)->disconnect_reason = DISCONNECT_KICKED;
    harness_disconnect(harness, client);
    client = harness_connect(harness, ADDRESS(2), "sesame", GOOD_LINK);

    outbox_add(&harness->outbox, client->peer)->size = 10;
    admission_encrypt(harness->admission, &harness->outbox);
    assert_int_equal(harness->outbox.count, 0);
    assert_int_equal(harness_settle(harness, client), DISCONNECT_NONE);
    harness_destroy(harness);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_password_gives_its_own_role_and_no_other),
        cmocka_unit_test(a_new_password_is_for_newcomers_and_whoever_is_in_stays),
        cmocka_unit_test(the_handshake_adds_one_round_trip),
        cmocka_unit_test(handshakes_survive_loss_repeats_and_reordering),
        cmocka_unit_test(play_goes_on_as_the_counters_wrap),
        cmocka_unit_test(another_version_is_told_which_side_is_old),
        cmocka_unit_test(a_listener_reads_no_chat_and_can_replay_nothing),
        cmocka_unit_test(altered_datagrams_are_counted_and_act_as_losses),
        cmocka_unit_test(a_false_server_has_one_answer_to_guess_with),
        cmocka_unit_test(a_server_that_proves_too_little_is_sent_nothing_but_hellos),
        cmocka_unit_test(an_unadmitted_peer_is_sent_no_more_than_it_sent_and_then_dismissed),
        cmocka_unit_test(what_was_meant_for_one_peer_never_reaches_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
