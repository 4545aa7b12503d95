#include <string.h>

#include "common/net/cipher.h"
#include "tests/support/test.h"

static const uint8_t UP[CIPHER_KEY_BYTES] = {1}, DOWN[CIPHER_KEY_BYTES] = {2};

static Datagram encrypted(Cipher *cipher, uint32_t size) {
    Datagram datagram = {.size = size};
    memset(datagram.bytes, 'x', size);
    cipher_encrypt(cipher, &datagram);
    return datagram;
}

static CipherOutcome try_opening(Cipher *cipher, const Datagram *datagram) {
    Datagram message;
    return cipher_decrypt(cipher, datagram->bytes, datagram->size, &message);
}

static void the_largest_message_fills_a_datagram_and_comes_back_whole(void **state) {
    (void)state;
    Cipher client = cipher_start(UP, DOWN, 0), server = cipher_start(DOWN, UP, 0);
    Datagram datagram = encrypted(&client, MAX_MESSAGE_BYTES), message;
    assert_int_equal(datagram.size, 1200);
    assert_null(memmem(datagram.bytes, datagram.size, "xxxx", 4));
    assert_int_equal(cipher_decrypt(&server, datagram.bytes, datagram.size, &message),
                     CIPHER_DECRYPTED);
    assert_int_equal(message.size, MAX_MESSAGE_BYTES);
    for (size_t i = 0; i < message.size; i++) assert_int_equal(message.bytes[i], 'x');
}

static void an_altered_cut_or_reflected_datagram_is_forged_and_changes_nothing(void **state) {
    (void)state;
    Cipher client = cipher_start(UP, DOWN, 0), server = cipher_start(DOWN, UP, 0);
    const Datagram genuine = encrypted(&client, 20);
    for (uint32_t bit = 0; bit < 8 * genuine.size; bit++) {
        Datagram altered = genuine, cut = genuine;
        altered.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        cut.size = bit / 8;
        assert_int_equal(try_opening(&server, &altered), CIPHER_FORGED);
        assert_int_equal(try_opening(&server, &cut), CIPHER_FORGED);
    }
    assert_int_equal(try_opening(&client, &genuine), CIPHER_FORGED);
    assert_int_equal(try_opening(&server, &genuine), CIPHER_DECRYPTED);
}

static void each_opens_once_unless_it_is_more_than_32_late(void **state) {
    (void)state;
    Cipher client = cipher_start(UP, DOWN, UINT16_MAX - 20),
           server = cipher_start(DOWN, UP, UINT16_MAX - 20);
    Datagram datagrams[40];
    for (int i = 0; i < 40; i++) datagrams[i] = encrypted(&client, 1);
    for (int late = 0; late < 40; late++) {
        const Datagram *datagram = &datagrams[39 - late];
        assert_int_equal(try_opening(&server, datagram),
                         late <= 32 ? CIPHER_DECRYPTED : CIPHER_STALE);
        assert_int_equal(try_opening(&server, datagram), CIPHER_STALE);
    }
}

static void a_datagram_does_not_open_again_when_its_counter_comes_round(void **state) {
    (void)state;
    Cipher client = cipher_start(UP, DOWN, 0), server = cipher_start(DOWN, UP, 0);
    const Datagram first = encrypted(&client, 1);
    for (int i = 1; i < 65536; i++) {
        Datagram datagram = encrypted(&client, 1);
        if (i % 1000 == 0) assert_int_equal(try_opening(&server, &datagram), CIPHER_DECRYPTED);
    }
    Datagram again = encrypted(&client, 1);
    assert_memory_equal(again.bytes, first.bytes, 2);
    assert_int_equal(try_opening(&server, &first), CIPHER_FORGED);
    assert_int_equal(try_opening(&server, &again), CIPHER_DECRYPTED);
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
