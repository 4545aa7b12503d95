#include <string.h>

#include "common/net/cipher.h"
#include "tests/support/test.h"

static const uint8_t UP[SEAL_KEY_BYTES] = {1}, DOWN[SEAL_KEY_BYTES] = {2};

static Datagram sealed(Seal *seal, uint32_t size) {
    Datagram datagram = {.size = size};
    memset(datagram.bytes, 'x', size);
    seal_close(seal, &datagram);
    return datagram;
}

static SealOutcome try_opening(Seal *seal, const Datagram *datagram) {
    Datagram message;
    return seal_open(seal, datagram->bytes, datagram->size, &message);
}

static void the_largest_message_fills_a_datagram_and_comes_back_whole(void **state) {
    (void)state;
    Seal client = seal_start(UP, DOWN, 0), server = seal_start(DOWN, UP, 0);
    Datagram datagram = sealed(&client, MAX_MESSAGE_BYTES), message;
    assert_int_equal(datagram.size, 1200);
    assert_null(memmem(datagram.bytes, datagram.size, "xxxx", 4));
    assert_int_equal(seal_open(&server, datagram.bytes, datagram.size, &message), SEAL_OPENED);
    assert_int_equal(message.size, MAX_MESSAGE_BYTES);
    for (size_t i = 0; i < message.size; i++) assert_int_equal(message.bytes[i], 'x');
}

static void an_altered_cut_or_reflected_datagram_is_forged_and_changes_nothing(void **state) {
    (void)state;
    Seal client = seal_start(UP, DOWN, 0), server = seal_start(DOWN, UP, 0);
    const Datagram genuine = sealed(&client, 20);
    for (uint32_t bit = 0; bit < 8 * genuine.size; bit++) {
        Datagram altered = genuine, cut = genuine;
        altered.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        cut.size = bit / 8;
        assert_int_equal(try_opening(&server, &altered), SEAL_FORGED);
        assert_int_equal(try_opening(&server, &cut), SEAL_FORGED);
    }
    assert_int_equal(try_opening(&client, &genuine), SEAL_FORGED);
    assert_int_equal(try_opening(&server, &genuine), SEAL_OPENED);
}

static void each_opens_once_unless_it_is_more_than_32_late(void **state) {
    (void)state;
    Seal client = seal_start(UP, DOWN, UINT16_MAX - 20),
         server = seal_start(DOWN, UP, UINT16_MAX - 20);
    Datagram datagrams[40];
    for (int i = 0; i < 40; i++) datagrams[i] = sealed(&client, 1);
    for (int late = 0; late < 40; late++) {
        const Datagram *datagram = &datagrams[39 - late];
        assert_int_equal(try_opening(&server, datagram), late <= 32 ? SEAL_OPENED : SEAL_STALE);
        assert_int_equal(try_opening(&server, datagram), SEAL_STALE);
    }
}

static void a_datagram_does_not_open_again_when_its_counter_comes_round(void **state) {
    (void)state;
    Seal client = seal_start(UP, DOWN, 0), server = seal_start(DOWN, UP, 0);
    const Datagram first = sealed(&client, 1);
    for (int i = 1; i < 65536; i++) {
        Datagram datagram = sealed(&client, 1);
        if (i % 1000 == 0) assert_int_equal(try_opening(&server, &datagram), SEAL_OPENED);
    }
    Datagram again = sealed(&client, 1);
    assert_memory_equal(again.bytes, first.bytes, 2);
    assert_int_equal(try_opening(&server, &first), SEAL_FORGED);
    assert_int_equal(try_opening(&server, &again), SEAL_OPENED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_message_fills_a_datagram_and_comes_back_whole),
        cmocka_unit_test(an_altered_cut_or_reflected_datagram_is_forged_and_changes_nothing),
        cmocka_unit_test(each_opens_once_unless_it_is_more_than_32_late),
        cmocka_unit_test(a_datagram_does_not_open_again_when_its_counter_comes_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
