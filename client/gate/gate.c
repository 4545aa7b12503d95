#include "client/gate/gate.h"

#include <string.h>

#include "common/base/memory.h"

#define HELLO_INTERVAL (50 * MILLISECOND)  // which keeps within the uplink's cap

struct ClientGate {
    ClientSession *session;
    Offer offer;
    bool has_said_hello, was_answered;
    Nanoseconds said_hello_at;
    Trust trust;
    Seal seal;
    Outbox waiting;  // the session's messages, not yet sealed
};

ClientGate *client_gate_create(ClientSession *session, const char *password,
                               const uint8_t seed[SEED_BYTES]) {
    ClientGate *gate = memory_allocate(1, sizeof *gate);
    Secret secret = secret_from(password);
    gate->session = session;
    gate->offer = handshake_offer(&secret, seed);
    secret_wipe(&secret, sizeof secret);
    return gate;
}

void client_gate_destroy(ClientGate *gate) {
    if (!gate) return;
    array_free(&gate->waiting);
    secret_wipe(gate, sizeof *gate);
    free(gate);
}

Trust client_gate_trust(const ClientGate *gate) {
    return gate->trust;
}

void client_gate_connected(ClientGate *gate) {
    gate->has_said_hello = false;
}

static void receive_answer(ClientGate *gate, const uint8_t *bytes, size_t size) {
    HandshakeAnswer answer;
    if (size != sizeof answer || bytes[0] != HANDSHAKE_ANSWER) return;
    memcpy(&answer, bytes, size);
    gate->was_answered = true;
    gate->trust = handshake_accept(&gate->offer, &answer, &gate->seal);
    if (gate->trust != TRUST_NONE) return;
    // A hello without its password tells the server, which then counts it and says farewell.
    memset(gate->offer.hello.password_share, 0, SHARE_BYTES);
    gate->has_said_hello = false;
}

void client_gate_receive(ClientGate *gate, const uint8_t *bytes, size_t size, Nanoseconds now) {
    Datagram message;
    if (!gate->was_answered)
        receive_answer(gate, bytes, size);
    else if (gate->trust != TRUST_NONE
             && seal_open(&gate->seal, bytes, size, &message) == SEAL_OPENED)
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
    if (gate->trust == TRUST_NONE) {
        // The session repeats itself. Its newest message is kept, to go as soon as there is a seal.
        if (waiting->count > 1) {
            waiting->items[0] = waiting->items[waiting->count - 1];
            waiting->count = 1;
        }
        say_hello(gate, now, outbox);
        return;
    }
    for (size_t i = 0; i < waiting->count; i++) {
        seal_close(&gate->seal, &waiting->items[i]);
        array_push(outbox, waiting->items[i]);
    }
    array_clear(waiting);
}
