#include <stdio.h>
#include <string.h>

#include <sodium.h>

#include "common/net/handshake.h"
#include "tests/support/test.h"

// Worked out from docs/protocol.md by a separate program, for the exchange below.
static const char HELLO[] = "010500010101010101010101010101010101010101010101010101010101010101"
                            "01016a41fb3be6e100d686da14eb38dc25b25767606710c40255436879d68f2bdf"
                            "1112f7818fb0c898e4ac0cc95e85d9762691409020dd4d1da22d8dc8087f48e56b";
static const char ANSWER[] = "02fefff8ed0f392dbb5851e76bd2421cf11129bd55adcdcb38ab2a7c23827013db"
                             "f62fdbf1e5ff591c9d8e4081b3ba9553372b7a81f4e4a7088391c4a1c5a1e7cc7f"
                             "ef4bea3a233f4291e3f135e5218152761e708fc83e10409f2fe65b79ba9e85d7b4";
static const char FIRST_UP[] = "fefff47bf81d1482803b3beb13cc94fdf003b78c";
static const char THIRD_DOWN[] = "0000047c4a863eb00c1517b950a3507e61042b60d509";

typedef struct {
    Offer offer;
    HandshakeAnswer answer;
    Cipher ciphers[ROLE_COUNT];
} Exchange;

static int draws;

/// Every byte of the nonce is 1, those of the client's scalars 2 and 3, and the server's 4 and 5.
static void draw_in_order(void *bytes, size_t size) {
    memset(bytes, ++draws, size);
}

static Exchange exchange_with(const char *password) {
    Secret given = secret_from(password), secrets[] = {secret_from("sesame"), secret_from("crown")};
    draws = 0;
    Exchange exchange = {.offer = handshake_offer(&given), .answer = handshake_begin_answer(65534)};
    for (Role role = 0; role < ROLE_COUNT; role++)
        assert_true(handshake_answer_role(&exchange.offer.hello, role, &secrets[role],
                                          &exchange.answer, &exchange.ciphers[role]));
    return exchange;
}

static void assert_hex(const void *bytes, size_t size, const char *expected) {
    char text[256] = "";
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
    assert_string_equal(text, expected);
}

static void a_handshake_and_its_first_messages_have_the_stored_bytes(void **state) {
    (void)state;
    Exchange exchange = exchange_with("sesame");
    assert_hex(&exchange.offer.hello, sizeof exchange.offer.hello, HELLO);
    assert_hex(&exchange.answer, sizeof exchange.answer, ANSWER);
    Cipher cipher;
    assert_int_equal(handshake_accept(&exchange.offer, &exchange.answer, &cipher), TRUST_PLAYER);
    Datagram datagram = {.size = 2, .bytes = "up"};
    cipher_encrypt(&cipher, &datagram);
    assert_hex(datagram.bytes, datagram.size, FIRST_UP);
    for (int i = 0; i < 3; i++) {
        datagram = (Datagram){.size = 4, .bytes = "down"};
        cipher_encrypt(&exchange.ciphers[ROLE_PLAYER], &datagram);
    }
    assert_hex(datagram.bytes, datagram.size, THIRD_DOWN);
}

static void the_admins_key_does_not_decrypt_a_players_message(void **state) {
    (void)state;
    Exchange exchange = exchange_with("sesame");
    Cipher cipher;
    handshake_accept(&exchange.offer, &exchange.answer, &cipher);
    Datagram datagram = {.size = 1}, message;
    cipher_encrypt(&cipher, &datagram);
    assert_int_equal(
        cipher_decrypt(&exchange.ciphers[ROLE_ADMIN], datagram.bytes, datagram.size, &message),
        CIPHER_FORGED);
}

static void a_change_to_the_hello_or_to_the_answer_spoils_the_proof(void **state) {
    (void)state;
    const Exchange original = exchange_with("sesame");
    Cipher cipher;
    for (size_t i = 0; i < sizeof(HandshakeHello); i++) {
        Exchange exchange = original;
        ((uint8_t *)&exchange.offer.hello)[i] ^= 4;
        assert_int_equal(handshake_accept(&exchange.offer, &exchange.answer, &cipher), TRUST_NONE);
    }
    for (size_t i = 1; i < offsetof(HandshakeAnswer, roles[ROLE_ADMIN]); i++) {
        Exchange exchange = original;
        ((uint8_t *)&exchange.answer)[i] ^= 4;
        assert_int_equal(handshake_accept(&exchange.offer, &exchange.answer, &cipher), TRUST_NONE);
    }
}

static void a_share_that_is_the_identity_or_no_point_is_refused(void **state) {
    (void)state;
    Secret secret = secret_from("sesame");
    for (int filler = 0; filler <= 255; filler += 255) {
        HandshakeHello hello = exchange_with("sesame").offer.hello;
        memset(hello.password_share, filler, SHARE_BYTES);
        HandshakeAnswer refusal = handshake_begin_answer(0), answer = refusal;
        Cipher cipher;
        assert_false(handshake_answer_role(&hello, ROLE_PLAYER, &secret, &answer, &cipher));
        assert_memory_equal(&answer, &refusal, sizeof answer);
    }
}

int main(void) {
    static randombytes_implementation in_order = {.buf = draw_in_order};
    randombytes_set_implementation(&in_order);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handshake_and_its_first_messages_have_the_stored_bytes),
        cmocka_unit_test(the_admins_key_does_not_decrypt_a_players_message),
        cmocka_unit_test(a_change_to_the_hello_or_to_the_answer_spoils_the_proof),
        cmocka_unit_test(a_share_that_is_the_identity_or_no_point_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
