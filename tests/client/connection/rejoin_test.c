#include "client/connection/rejoin.h"

#include "common/base/memory.h"
#include "common/protocol/outbox.h"
#include "tests/support/test.h"

static void a_player_who_was_sent_away_stays_away(void **state) {
    (void)state;
    const uint32_t final[] = {DISCONNECT_KICKED,         DISCONNECT_BANNED,
                              DISCONNECT_REPLACED,       DISCONNECT_WRONG_PASSWORD,
                              DISCONNECT_CLIENT_TOO_OLD, DISCONNECT_FLOODING,
                              DISCONNECT_SERVER_TOO_OLD, 999};
    for (size_t i = 0; i < COUNT_OF(final); i++) {
        Rejoin rejoin;
        assert_false(rejoin_begin(&rejoin, final[i], 0));
        assert_true(rejoin_begin(&rejoin, DISCONNECT_NONE, 0));
        assert_false(rejoin_continue(&rejoin, final[i], SECOND));
    }
}

static void the_pauses_double_up_to_eight_seconds(void **state) {
    (void)state;
    const Nanoseconds milliseconds[] = {250, 500, 1000, 2000, 4000, 8000, 8000};
    Nanoseconds now = 1000 * SECOND;
    Rejoin rejoin;
    assert_true(rejoin_begin(&rejoin, DISCONNECT_SILENCE, now));
    for (size_t i = 0; i < COUNT_OF(milliseconds); i++) {
        assert_int_equal(rejoin.next_try_at - now, milliseconds[i] * MILLISECOND);
        now = rejoin.next_try_at;
        assert_true(
            rejoin_continue(&rejoin, i % 2 ? DISCONNECT_SERVER_FULL : DISCONNECT_NONE, now));
    }
}

static void it_gives_up_after_five_minutes_or_one_for_a_server_that_stopped(void **state) {
    (void)state;
    Rejoin rejoin;
    assert_true(rejoin_begin(&rejoin, DISCONNECT_NONE, 0));
    assert_true(rejoin_continue(&rejoin, DISCONNECT_NONE, 299 * SECOND));
    assert_false(rejoin_continue(&rejoin, DISCONNECT_NONE, 301 * SECOND));
    assert_true(rejoin_begin(&rejoin, DISCONNECT_SERVER_STOPPED, 0));
    assert_true(rejoin_continue(&rejoin, DISCONNECT_NONE, 59 * SECOND));
    assert_false(rejoin_continue(&rejoin, DISCONNECT_NONE, 61 * SECOND));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_was_sent_away_stays_away),
        cmocka_unit_test(the_pauses_double_up_to_eight_seconds),
        cmocka_unit_test(it_gives_up_after_five_minutes_or_one_for_a_server_that_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
