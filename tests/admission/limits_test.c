// Each limit of server/session/admission/limits.h: that it fires, and whom it spares.

#include "tests/admission/harness.h"

#define LOCKED ((AdmissionConfig){.password = "sesame"})
#define OPEN ((AdmissionConfig){0})

static void the_ninth_connection_from_an_address_waits_for_one_to_leave(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    for (int i = 0; i < 8; i++)
        harness_connect(harness, ADDRESS(1), "sesame", i % 2 ? GOOD_LINK : DEAD_LINK);
    assert_int_equal(harness_try_joining(harness, ADDRESS(1), "sesame"),
                     DISCONNECT_CROWDED_ADDRESS);
    assert_int_equal(harness_try_joining(harness, ADDRESS(2), "sesame"), DISCONNECT_NONE);
    harness_disconnect(harness, &harness->clients[0]);
    assert_int_equal(harness_try_joining(harness, ADDRESS(1), "sesame"), DISCONNECT_NONE);
    harness_destroy(harness);
}

static void assert_all_get_in_at_once(uint32_t address, uint32_t max_per_address, uint32_t count) {
    Harness *harness =
        harness_create((AdmissionConfig){.password = "sesame", .max_per_address = max_per_address});
    for (uint32_t i = 0; i < count; i++) harness_connect(harness, address, "sesame", GOOD_LINK);
    harness_run(harness, 1);
    assert_int_equal(admission_stats(harness->admission).datagrams_out, HANDSHAKE_BURST);
    harness_run(harness, SECONDS(1.5));
    assert_int_equal(sessions_stats(harness->rig->sessions).players, count);
    harness_destroy(harness);
}

static void a_crowd_gets_in_from_loopback_or_under_a_raised_limit(void **state) {
    (void)state;
    assert_all_get_in_at_once(IPV4_LOOPBACK + 5, 0, MAX_PLAYERS);
    assert_all_get_in_at_once(ADDRESS(1), 30, 30);
}

/// Connects and leaves in an instant.
static DisconnectReason connect_briefly(Harness *harness, uint32_t address) {
    Outbox *outbox = &harness->outbox;
    admission_connect(harness->admission, 0, address, harness->rig->now, outbox);
    admission_disconnect(harness->admission, 0);
    return outbox->count > 0 ? array_pop(outbox).disconnect_reason : DISCONNECT_NONE;
}

static void an_address_may_join_16_times_and_then_every_two_seconds(void **state) {
    (void)state;
    Harness *harness = harness_create(OPEN);
    for (int i = 0; i < 16; i++)
        assert_int_equal(connect_briefly(harness, ADDRESS(1)), DISCONNECT_NONE);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(connect_briefly(harness, ADDRESS(1)), DISCONNECT_TOO_MANY_JOINS);
        assert_int_equal(connect_briefly(harness, IPV4_LOOPBACK), DISCONNECT_NONE);
    }
    assert_int_equal(connect_briefly(harness, ADDRESS(2)), DISCONNECT_NONE);
    harness->rig->now += 2 * SECOND;
    assert_int_equal(connect_briefly(harness, ADDRESS(1)), DISCONNECT_NONE);
    assert_int_equal(connect_briefly(harness, ADDRESS(1)), DISCONNECT_TOO_MANY_JOINS);
    harness_destroy(harness);
}

static void joins_from_everywhere_are_limited_but_a_regular_still_gets_in(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    assert_int_equal(harness_try_joining(harness, ADDRESS(0), "sesame"), DISCONNECT_NONE);
    harness->rig->now += SECOND;
    for (int i = 1; i <= 3 * REMEMBERED_ADDRESSES; i++)
        assert_int_equal(connect_briefly(harness, ADDRESS(i)),
                         i <= 256 ? DISCONNECT_NONE : DISCONNECT_TOO_MANY_JOINS);
    assert_int_equal(harness_try_joining(harness, ADDRESS(0), "sesame"), DISCONNECT_NONE);
    harness_destroy(harness);
}

/// Says hello and leaves without a word of how it went. Returns whether it had an answer.
static bool guess(Harness *harness, uint32_t address) {
    HarnessClient *client = harness_connect(harness, address, "barley", GOOD_LINK);
    harness_run(harness, 1);
    bool was_answered = client->disconnect_reason == DISCONNECT_NONE;
    harness_disconnect(harness, client);
    return was_answered;
}

static void an_address_has_16_wrong_guesses_and_then_one_in_ten_seconds(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    for (int i = 0; i < 40; i++) {
        assert_int_equal(harness_try_joining(harness, ADDRESS(1), "sesame"), DISCONNECT_NONE);
        harness->rig->now += 2 * SECOND;
    }
    for (int i = 0; i < 16; i++) assert_true(guess(harness, ADDRESS(1)));
    harness->rig->now += 8 * SECOND;
    assert_int_equal(harness_try_joining(harness, ADDRESS(1), "sesame"), DISCONNECT_TOO_MANY_JOINS);
    assert_int_equal(harness_try_joining(harness, ADDRESS(2), "sesame"), DISCONNECT_NONE);
    harness->rig->now += 2 * SECOND;
    assert_true(guess(harness, ADDRESS(1)));
    assert_false(guess(harness, ADDRESS(1)));
    harness_destroy(harness);
}

static void guesses_from_everywhere_are_limited_even_through_loopback(void **state) {
    (void)state;
    Harness *harness = harness_create(LOCKED);
    int answered = 0;
    for (int i = 0; i < SECONDS(6); i++)
        answered += guess(harness, i % 2 ? ADDRESS(i) : IPV4_LOOPBACK);
    assert_near(answered, 256 + 2 * 6, 1);
    harness_destroy(harness);
}

static Trust trust_after_joining(Harness *harness, const char *password) {
    HarnessClient *client = harness_connect(harness, ADDRESS(1), password, GOOD_LINK);
    assert_int_equal(harness_settle(harness, client), DISCONNECT_NONE);
    Trust trust = secure_channel_trust(client->channel);
    harness_disconnect(harness, client);
    return trust;
}

static void an_open_server_gives_no_free_guesses_at_the_admin_password(void **state) {
    (void)state;
    Harness *harness = harness_create((AdmissionConfig){.admin_password = "crown"});
    for (int i = 0; i < 16; i++)
        assert_int_equal(harness_try_joining(harness, ADDRESS(1), "clown"),
                         DISCONNECT_WRONG_PASSWORD);
    harness->rig->now += 4 * SECOND;
    assert_int_equal(harness_try_joining(harness, ADDRESS(1), "crown"), DISCONNECT_TOO_MANY_JOINS);
    assert_int_equal(trust_after_joining(harness, NULL), TRUST_OPEN);
    harness->rig->now += 6 * SECOND;
    assert_int_equal(trust_after_joining(harness, "crown"), TRUST_ADMIN);
    harness_destroy(harness);
}

static void assert_floods_after(bool has_joined, uint32_t size, int allowed) {
    Harness *harness = harness_create(OPEN);
    HarnessClient *client = harness_connect(harness, IPV4_LOOPBACK, NULL, GOOD_LINK);
    if (has_joined) harness_settle(harness, client);
    harness->rig->now += SECOND;
    const Datagram junk = {.size = size};
    for (int i = 0; i < allowed; i++) harness_deliver(harness, client, &junk);
    assert_int_equal(harness->outbox.count, 0);
    for (int i = 0; i < 100; i++) harness_deliver(harness, client, &junk);
    assert_int_equal(harness->outbox.count, 1);
    harness_run(harness, 1);
    assert_int_equal(client->disconnect_reason, DISCONNECT_FLOODING);
    assert_int_equal(sessions_stats(harness->rig->sessions).players, 0);
    harness_destroy(harness);
}

static void a_flood_of_messages_or_of_bytes_ends_the_connection(void **state) {
    (void)state;
    assert_floods_after(false, 1, 128);
    assert_floods_after(true, 1, 1024);
    assert_floods_after(true, 1024, 64);
}

static bool hold_up(void *context, Datagram *datagram, bool is_from_server) {
    if (!is_from_server) array_push((Outbox *)context, *datagram);
    return is_from_server;
}

static void a_stall_that_ends_in_a_rush_is_no_flood(void **state) {
    (void)state;
    Harness *harness = harness_create(OPEN);
    HarnessClient *client = harness_connect(harness, ADDRESS(1), NULL, GOOD_LINK);
    harness_settle(harness, client);
    Outbox held = {0};
    harness->rig->tap = hold_up;
    harness->rig->tap_context = &held;
    for (int tick = 0; tick < SECONDS(SILENCE_TIMEOUT_SECONDS - 1); tick++) {
        client_session_fire(client->session, SHOT_LASER, harness->rig->now);
        harness_run(harness, 1);
    }
    harness->rig->tap = NULL;
    assert_at_least(held.count, 100);
    for (size_t i = 0; i < held.count; i++) harness_deliver(harness, client, &held.items[i]);
    harness_run(harness, SECONDS(3));
    assert_int_equal(client_session_state(client->session), CLIENT_PLAYING);
    array_free(&held);
    harness_destroy(harness);
}

static void a_ban_dismisses_an_address_and_holds_until_it_is_lifted(void **state) {
    (void)state;
    Harness *harness = harness_create(OPEN);
    for (int i = 0; i < 3; i++) harness_connect(harness, ADDRESS(i / 2), NULL, GOOD_LINK);
    harness_run(harness, SECONDS(0.5));
    assert_true(admission_ban(harness->admission, ADDRESS(0), &harness->outbox));
    assert_int_equal(harness_try_joining(harness, ADDRESS(0), NULL), DISCONNECT_BANNED);
    for (int i = 0; i < 3; i++)
        assert_int_equal(harness->clients[i].disconnect_reason,
                         i < 2 ? DISCONNECT_BANNED : DISCONNECT_NONE);
    assert_int_equal(sessions_stats(harness->rig->sessions).players, 1);
    assert_true(admission_unban(harness->admission, ADDRESS(0)));
    assert_false(admission_unban(harness->admission, ADDRESS(0)));
    assert_int_equal(harness_try_joining(harness, ADDRESS(0), NULL), DISCONNECT_NONE);
    harness_destroy(harness);
}

static void bans_are_bounded_and_listed_oldest_first(void **state) {
    (void)state;
    Harness *harness = harness_create(OPEN);
    for (int i = 0; i <= 1024; i++)
        assert_int_equal(admission_ban(harness->admission, ADDRESS(i), &harness->outbox), i < 1024);
    assert_true(admission_ban(harness->admission, ADDRESS(5), &harness->outbox));
    assert_true(admission_unban(harness->admission, ADDRESS(0)));
    size_t count;
    const uint32_t *bans = admission_bans(harness->admission, &count);
    assert_int_equal(count, 1023);
    for (size_t i = 0; i < count; i++) assert_int_equal(bans[i], ADDRESS(i + 1));
    harness_destroy(harness);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ninth_connection_from_an_address_waits_for_one_to_leave),
        cmocka_unit_test(a_crowd_gets_in_from_loopback_or_under_a_raised_limit),
        cmocka_unit_test(an_address_may_join_16_times_and_then_every_two_seconds),
        cmocka_unit_test(joins_from_everywhere_are_limited_but_a_regular_still_gets_in),
        cmocka_unit_test(an_address_has_16_wrong_guesses_and_then_one_in_ten_seconds),
        cmocka_unit_test(guesses_from_everywhere_are_limited_even_through_loopback),
        cmocka_unit_test(an_open_server_gives_no_free_guesses_at_the_admin_password),
        cmocka_unit_test(a_flood_of_messages_or_of_bytes_ends_the_connection),
        cmocka_unit_test(a_stall_that_ends_in_a_rush_is_no_flood),
        cmocka_unit_test(a_ban_dismisses_an_address_and_holds_until_it_is_lifted),
        cmocka_unit_test(bans_are_bounded_and_listed_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
