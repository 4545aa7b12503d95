// Each limit that docs/security.md states: that it fires, and whom it spares.

#include "tests/gate/porch.h"

#define LOCKED ((GateConfig){.password = "sesame"})
#define OPEN ((GateConfig){0})

static void the_ninth_connection_from_an_address_waits_for_one_to_leave(void **state) {
    (void)state;
    Porch *porch = porch_create(LOCKED);
    for (int i = 0; i < 8; i++)
        porch_call(porch, ADDRESS(1), "sesame", i % 2 ? GOOD_LINK : DEAD_LINK);
    assert_int_equal(porch_visit(porch, ADDRESS(1), "sesame"), FAREWELL_CROWDED_ADDRESS);
    assert_int_equal(porch_visit(porch, ADDRESS(2), "sesame"), FAREWELL_NONE);
    porch_hang_up(porch, &porch->callers[0]);
    assert_int_equal(porch_visit(porch, ADDRESS(1), "sesame"), FAREWELL_NONE);
    porch_destroy(porch);
}

static void assert_all_get_in_at_once(uint32_t address, uint32_t max_per_address, uint32_t count) {
    Porch *porch =
        porch_create((GateConfig){.password = "sesame", .max_per_address = max_per_address});
    for (uint32_t i = 0; i < count; i++) porch_call(porch, address, "sesame", GOOD_LINK);
    porch_run(porch, 1);
    assert_int_equal(gate_stats(porch->gate).datagrams_out, HANDSHAKE_BURST);
    porch_run(porch, SECONDS(1.5));
    assert_int_equal(sessions_stats(porch->rig->sessions).players, count);
    porch_destroy(porch);
}

static void a_crowd_gets_in_from_loopback_or_under_a_raised_limit(void **state) {
    (void)state;
    assert_all_get_in_at_once(IPV4_LOOPBACK + 5, 0, MAX_PLAYERS);
    assert_all_get_in_at_once(ADDRESS(1), 30, 30);
}

/// Connects and leaves in an instant.
static Farewell knock(Porch *porch, uint32_t address) {
    Outbox *outbox = &porch->outbox;
    gate_connect(porch->gate, 0, address, porch->rig->now, outbox);
    gate_disconnect(porch->gate, 0);
    return outbox->count > 0 ? array_pop(outbox).farewell : FAREWELL_NONE;
}

static void an_address_may_join_16_times_and_then_every_two_seconds(void **state) {
    (void)state;
    Porch *porch = porch_create(OPEN);
    for (int i = 0; i < 16; i++) assert_int_equal(knock(porch, ADDRESS(1)), FAREWELL_NONE);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(knock(porch, ADDRESS(1)), FAREWELL_TOO_MANY_JOINS);
        assert_int_equal(knock(porch, IPV4_LOOPBACK), FAREWELL_NONE);
    }
    assert_int_equal(knock(porch, ADDRESS(2)), FAREWELL_NONE);
    porch->rig->now += 2 * SECOND;
    assert_int_equal(knock(porch, ADDRESS(1)), FAREWELL_NONE);
    assert_int_equal(knock(porch, ADDRESS(1)), FAREWELL_TOO_MANY_JOINS);
    porch_destroy(porch);
}

static void joins_from_everywhere_are_limited_but_a_regular_still_gets_in(void **state) {
    (void)state;
    Porch *porch = porch_create(LOCKED);
    assert_int_equal(porch_visit(porch, ADDRESS(0), "sesame"), FAREWELL_NONE);
    porch->rig->now += SECOND;
    for (int i = 1; i <= 3 * REMEMBERED_ADDRESSES; i++)
        assert_int_equal(knock(porch, ADDRESS(i)),
                         i <= 256 ? FAREWELL_NONE : FAREWELL_TOO_MANY_JOINS);
    assert_int_equal(porch_visit(porch, ADDRESS(0), "sesame"), FAREWELL_NONE);
    porch_destroy(porch);
}

/// Says hello and leaves without a word of how it went. Returns whether it had an answer.
static bool guess(Porch *porch, uint32_t address) {
    Caller *caller = porch_call(porch, address, "barley", GOOD_LINK);
    porch_run(porch, 1);
    bool was_answered = caller->farewell == FAREWELL_NONE;
    porch_hang_up(porch, caller);
    return was_answered;
}

static void an_address_has_16_wrong_guesses_and_then_one_in_ten_seconds(void **state) {
    (void)state;
    Porch *porch = porch_create(LOCKED);
    for (int i = 0; i < 40; i++) {
        assert_int_equal(porch_visit(porch, ADDRESS(1), "sesame"), FAREWELL_NONE);
        porch->rig->now += 2 * SECOND;
    }
    for (int i = 0; i < 16; i++) assert_true(guess(porch, ADDRESS(1)));
    porch->rig->now += 8 * SECOND;
    assert_int_equal(porch_visit(porch, ADDRESS(1), "sesame"), FAREWELL_TOO_MANY_JOINS);
    assert_int_equal(porch_visit(porch, ADDRESS(2), "sesame"), FAREWELL_NONE);
    porch->rig->now += 2 * SECOND;
    assert_true(guess(porch, ADDRESS(1)));
    assert_false(guess(porch, ADDRESS(1)));
    porch_destroy(porch);
}

static void guesses_from_everywhere_are_limited_even_through_loopback(void **state) {
    (void)state;
    Porch *porch = porch_create(LOCKED);
    int answered = 0;
    for (int i = 0; i < SECONDS(6); i++)
        answered += guess(porch, i % 2 ? ADDRESS(i) : IPV4_LOOPBACK);
    assert_near(answered, 256 + 2 * 6, 1);
    porch_destroy(porch);
}

static Trust trust_after_joining(Porch *porch, const char *password) {
    Caller *caller = porch_call(porch, ADDRESS(1), password, GOOD_LINK);
    assert_int_equal(porch_settle(porch, caller), FAREWELL_NONE);
    Trust trust = client_gate_trust(caller->gate);
    porch_hang_up(porch, caller);
    return trust;
}

static void an_open_door_gives_no_free_guesses_at_the_admins(void **state) {
    (void)state;
    Porch *porch = porch_create((GateConfig){.admin_password = "crown"});
    for (int i = 0; i < 16; i++) assert_int_equal(trust_after_joining(porch, "clown"), TRUST_OPEN);
    porch->rig->now += 4 * SECOND;
    assert_int_equal(trust_after_joining(porch, "crown"), TRUST_OPEN);
    porch->rig->now += 6 * SECOND;
    assert_int_equal(trust_after_joining(porch, "crown"), TRUST_ADMIN);
    porch_destroy(porch);
}

static void assert_floods_after(bool has_joined, uint32_t size, int allowed) {
    Porch *porch = porch_create(OPEN);
    Caller *caller = porch_call(porch, IPV4_LOOPBACK, NULL, GOOD_LINK);
    if (has_joined) porch_settle(porch, caller);
    porch->rig->now += SECOND;
    const Datagram junk = {.size = size};
    for (int i = 0; i < allowed; i++) porch_deliver(porch, caller, &junk);
    assert_int_equal(porch->outbox.count, 0);
    for (int i = 0; i < 100; i++) porch_deliver(porch, caller, &junk);
    assert_int_equal(porch->outbox.count, 1);
    porch_run(porch, 1);
    assert_int_equal(caller->farewell, FAREWELL_FLOODING);
    assert_int_equal(sessions_stats(porch->rig->sessions).players, 0);
    porch_destroy(porch);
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
    Porch *porch = porch_create(OPEN);
    Caller *caller = porch_call(porch, ADDRESS(1), NULL, GOOD_LINK);
    porch_settle(porch, caller);
    Outbox held = {0};
    porch->rig->tap = hold_up;
    porch->rig->tap_context = &held;
    for (int tick = 0; tick < SECONDS(SILENCE_TIMEOUT_SECONDS - 1); tick++) {
        client_session_fire(caller->session, SHOT_LASER, porch->rig->now);
        porch_run(porch, 1);
    }
    porch->rig->tap = NULL;
    assert_at_least(held.count, 100);
    for (size_t i = 0; i < held.count; i++) porch_deliver(porch, caller, &held.items[i]);
    porch_run(porch, SECONDS(3));
    assert_int_equal(client_session_state(caller->session), CLIENT_PLAYING);
    array_free(&held);
    porch_destroy(porch);
}

static void a_ban_dismisses_an_address_and_holds_until_it_is_lifted(void **state) {
    (void)state;
    Porch *porch = porch_create(OPEN);
    for (int i = 0; i < 3; i++) porch_call(porch, ADDRESS(i / 2), NULL, GOOD_LINK);
    porch_run(porch, SECONDS(0.5));
    assert_true(gate_ban(porch->gate, ADDRESS(0), &porch->outbox));
    assert_int_equal(porch_visit(porch, ADDRESS(0), NULL), FAREWELL_BANNED);
    for (int i = 0; i < 3; i++)
        assert_int_equal(porch->callers[i].farewell, i < 2 ? FAREWELL_BANNED : FAREWELL_NONE);
    assert_int_equal(sessions_stats(porch->rig->sessions).players, 1);
    assert_true(gate_unban(porch->gate, ADDRESS(0)));
    assert_false(gate_unban(porch->gate, ADDRESS(0)));
    assert_int_equal(porch_visit(porch, ADDRESS(0), NULL), FAREWELL_NONE);
    porch_destroy(porch);
}

static void bans_are_bounded_and_listed_oldest_first(void **state) {
    (void)state;
    Porch *porch = porch_create(OPEN);
    for (int i = 0; i <= 1024; i++)
        assert_int_equal(gate_ban(porch->gate, ADDRESS(i), &porch->outbox), i < 1024);
    assert_true(gate_ban(porch->gate, ADDRESS(5), &porch->outbox));
    assert_true(gate_unban(porch->gate, ADDRESS(0)));
    size_t count;
    const uint32_t *bans = gate_bans(porch->gate, &count);
    assert_int_equal(count, 1023);
    for (size_t i = 0; i < count; i++) assert_int_equal(bans[i], ADDRESS(i + 1));
    porch_destroy(porch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ninth_connection_from_an_address_waits_for_one_to_leave),
        cmocka_unit_test(a_crowd_gets_in_from_loopback_or_under_a_raised_limit),
        cmocka_unit_test(an_address_may_join_16_times_and_then_every_two_seconds),
        cmocka_unit_test(joins_from_everywhere_are_limited_but_a_regular_still_gets_in),
        cmocka_unit_test(an_address_has_16_wrong_guesses_and_then_one_in_ten_seconds),
        cmocka_unit_test(guesses_from_everywhere_are_limited_even_through_loopback),
        cmocka_unit_test(an_open_door_gives_no_free_guesses_at_the_admins),
        cmocka_unit_test(a_flood_of_messages_or_of_bytes_ends_the_connection),
        cmocka_unit_test(a_stall_that_ends_in_a_rush_is_no_flood),
        cmocka_unit_test(a_ban_dismisses_an_address_and_holds_until_it_is_lifted),
        cmocka_unit_test(bans_are_bounded_and_listed_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
