#include <stdio.h>
#include <string.h>

#include "common/net/handshake.h"
#include "tests/support/test.h"

// Worked out from docs/security.md by a separate program, for the exchange below.
static const char HELLO[] = "010300a9a0362c6de99bb1c86cb772317f9d42cd4883f9036c6768ed512c62620e"
                            "265aa63d2b09329aae4fa8b1e00367ce292273b373617272cffd23bf5343a8f021"
                            "786ae13794ee4d3846f256f79f9dcccfdcfd449405cbcd9b0cda42979675e5873e";
static const char ANSWER[] = "02feff9698abf0c2a13408d5f7c094183aaa481b338fdb800ddeaef633e06e720f"
                             "b951c2722d9ea881ba0978870271996a65fb7ad470a8baede4116b73b8d13bd7b0"
                             "485d1ffe203a5852bc087427a3842eb13be97ee08b9d99d538d82c7abf78fd7217";
static const char FIRST_UP[] = "feffa064b56b0989b617d76eff433c9c40d34cd5";
static const char THIRD_DOWN[] = "0000f1173102fcf2d7802b79ad56a3d009c60ee97c40";

typedef struct {
    Offer offer;
    HandshakeAnswer answer;
    Cipher seals[ROLE_COUNT];
} Exchange;

static Exchange exchange_with(const char *password) {
    Secret given = secret_from(password), secrets[] = {secret_from("sesame"), secret_from("crown")};
    uint8_t client_seed[SEED_BYTES] = {1}, server_seed[SEED_BYTES] = {2};
    Exchange exchange = {.offer = handshake_offer(&given, client_seed),
                         .answer = handshake_begin_answer(65534)};
    for (Role role = 0; role < ROLE_COUNT; role++)
        assert_true(handshake_answer_role(&exchange.offer.hello, role, &secrets[role], server_seed,
                                          &exchange.answer, &exchange.seals[role]));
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
        cipher_encrypt(&exchange.seals[ROLE_PLAYER], &datagram);
    }
    assert_hex(datagram.bytes, datagram.size, THIRD_DOWN);
}

static void a_players_seal_does_not_fit_the_admins_door(void **state) {
    (void)state;
    Exchange exchange = exchange_with("sesame");
    Cipher cipher;
    handshake_accept(&exchange.offer, &exchange.answer, &cipher);
    Datagram datagram = {.size = 1}, message;
    cipher_encrypt(&cipher, &datagram);
    assert_int_equal(
        cipher_decrypt(&exchange.seals[ROLE_ADMIN], datagram.bytes, datagram.size, &message),
        CIPHER_FORGED);
}

static void a_change_to_the_hello_or_to_the_door_spoils_the_proof(void **state) {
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

static void a_share_that_is_the_identity_or_no_point_leaves_the_door_shut(void **state) {
    (void)state;
    Secret secret = secret_from("sesame");
    for (int filler = 0; filler <= 255; filler += 255) {
        HandshakeHello hello = exchange_with("sesame").offer.hello;
        memset(hello.password_share, filler, SHARE_BYTES);
        HandshakeAnswer shut = handshake_begin_answer(0), answer = shut;
        uint8_t seed[SEED_BYTES] = {0};
        Cipher cipher;
        assert_false(handshake_answer_role(&hello, ROLE_PLAYER, &secret, seed, &answer, &cipher));
        assert_memory_equal(&answer, &shut, sizeof answer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handshake_and_its_first_messages_have_the_stored_bytes),
        cmocka_unit_test(a_players_seal_does_not_fit_the_admins_door),
        cmocka_unit_test(a_change_to_the_hello_or_to_the_door_spoils_the_proof),
        cmocka_unit_test(a_share_that_is_the_identity_or_no_point_leaves_the_door_shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
