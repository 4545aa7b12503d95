#include "client/connection/gate.h"

#include <string.h>

#include "common/base/memory.h"

#define HELLO_INTERVAL (50 * MILLISECOND)  // which keeps within the uplink's cap

struct ClientGate {
    ClientSession *session;
    Offer offer;
    bool has_password, has_said_hello, was_answered;
    Nanoseconds said_hello_at;
    Trust least, shown;
    Cipher cipher;
    Outbox waiting;  // the session's messages, not yet sealed
};

ClientGate *client_gate_create(ClientSession *session, const char *password) {
    ClientGate *gate = memory_allocate(1, sizeof *gate);
    Secret secret = secret_from(password);
    gate->session = session;
    gate->offer = handshake_offer(&secret);
    gate->has_password = secret.is_set;
    gate->least = secret.is_set ? TRUST_PLAYER : TRUST_OPEN;
    secret_wipe(&secret, sizeof secret);
    return gate;
}

void client_gate_destroy(ClientGate *gate) {
    if (!gate) return;
    array_free(&gate->waiting);
    secret_wipe(gate, sizeof *gate);
    free(gate);
}

void client_gate_require(ClientGate *gate, Trust least) {
    if (least > gate->least) gate->least = least;
}

static bool has_cipher(const ClientGate *gate) {
    return gate->shown >= gate->least;
}

Trust client_gate_trust(const ClientGate *gate) {
    return has_cipher(gate) ? gate->shown : TRUST_NONE;
}

bool client_gate_has_refused(const ClientGate *gate) {
    return gate->has_password && gate->was_answered && !has_cipher(gate);
}

static const char *password_fault(const ClientGate *gate) {
    if (!gate->has_password) return "the server needs a password";
    if (gate->shown == TRUST_OPEN)
        return "the server does not know that password, and lets anyone in without one";
    if (gate->shown == TRUST_PLAYER && !has_cipher(gate))
        return "that password no longer makes you an admin; give it again to join as a player";
    return "that password is wrong";
}

Ending client_gate_ending(const ClientGate *gate) {
    bool has_refused = client_gate_has_refused(gate);
    Ending ending = {
        .disconnect_reason = has_refused ? DISCONNECT_WRONG_PASSWORD
                                         : client_session_disconnect_reason(gate->session),
        .is_server_open = has_refused && gate->shown == TRUST_OPEN,
    };
    error_set(&ending.reason, "%s",
              ending.disconnect_reason == DISCONNECT_WRONG_PASSWORD
                  ? password_fault(gate)
                  : client_session_ending(gate->session));
    return ending;
}

void client_gate_connected(ClientGate *gate) {
    gate->has_said_hello = false;
}

static void receive_answer(ClientGate *gate, const uint8_t *bytes, size_t size) {
    HandshakeAnswer answer;
    if (size != sizeof answer || bytes[0] != HANDSHAKE_ANSWER) return;
    memcpy(&answer, bytes, size);
    gate->was_answered = true;
    gate->shown = handshake_accept(&gate->offer, &answer, &gate->cipher);
    if (has_cipher(gate)) return;
    // A hello without its password tells the server, which then counts it and says farewell.
    memset(gate->offer.hello.password_share, 0, SHARE_BYTES);
    gate->has_said_hello = false;
}

void client_gate_receive(ClientGate *gate, const uint8_t *bytes, size_t size, Nanoseconds now) {
    Datagram message;
    if (!gate->was_answered)
        receive_answer(gate, bytes, size);
    else if (has_cipher(gate)
             && cipher_decrypt(&gate->cipher, bytes, size, &message) == CIPHER_DECRYPTED)
        client_session_receive(gate->session, message.bytes, message.size, now);
}

static void say_hello(ClientGate *gate, Nanoseconds now, Outbox *outbox) {
    if (gate->has_said_hello && now - gate->said_hello_at < HELLO_INTERVAL) return;
    gate->has_said_hello = true;
    gate->said_hello_at = now;
    Datagram *datagram = outbox_add(outbox, 0);
    datagram->size = sizeof gate->offer.hello;
    memcpy(datagram->bytes, &gate->offer.hello, datagram->size);
}

void client_gate_update(ClientGate *gate, Nanoseconds now, Outbox *outbox) {
    Outbox *waiting = &gate->waiting;
    client_session_update(gate->session, now, waiting);
    if (client_session_state(gate->session) == CLIENT_ENDED) return;
    if (!has_cipher(gate)) {
        // The session repeats itself. Its newest message is kept, to go as soon as there is a seal.
        if (waiting->count > 1) {
            waiting->items[0] = waiting->items[waiting->count - 1];
            waiting->count = 1;
        }
        say_hello(gate, now, outbox);
        return;
    }
    for (size_t i = 0; i < waiting->count; i++) {
        cipher_encrypt(&gate->cipher, &waiting->items[i]);
        array_push(outbox, waiting->items[i]);
    }
    array_clear(waiting);
}
