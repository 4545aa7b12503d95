#include "client/connection/secure_channel.h"

#include <string.h>

#include "common/base/memory.h"

#define HELLO_INTERVAL (50 * MILLISECOND)  // which keeps within the uplink's cap

struct SecureChannel {
    ClientSession *session;
    Offer offer;
    bool has_password, has_said_hello, was_answered;
    Nanoseconds said_hello_at;
    Trust required, proved;
    Cipher cipher;
    Outbox waiting;  // the session's messages, not yet encrypted
};

SecureChannel *secure_channel_create(ClientSession *session, const char *password) {
    SecureChannel *channel = memory_allocate(1, sizeof *channel);
    Secret secret = secret_from(password);
    channel->session = session;
    channel->offer = handshake_offer(&secret);
    channel->has_password = secret.is_set;
    channel->required = secret.is_set ? TRUST_PLAYER : TRUST_OPEN;
    secret_wipe(&secret, sizeof secret);
    return channel;
}

void secure_channel_destroy(SecureChannel *channel) {
    if (!channel) return;
    array_free(&channel->waiting);
    secret_wipe(channel, sizeof *channel);
    free(channel);
}

void secure_channel_require(SecureChannel *channel, Trust required) {
    if (required > channel->required) channel->required = required;
}

static bool has_cipher(const SecureChannel *channel) {
    return channel->proved >= channel->required;
}

Trust secure_channel_trust(const SecureChannel *channel) {
    return has_cipher(channel) ? channel->proved : TRUST_NONE;
}

bool secure_channel_has_refused(const SecureChannel *channel) {
    return channel->has_password && channel->was_answered && !has_cipher(channel);
}

static const char *password_fault(const SecureChannel *channel) {
    if (!channel->has_password) return "the server needs a password";
    if (channel->proved == TRUST_OPEN)
        return "the server does not know that password, and lets anyone in without one";
    if (channel->proved == TRUST_PLAYER && !has_cipher(channel))
        return "that password no longer makes you an admin; give it again to join as a player";
    return "that password is wrong";
}

Disconnection secure_channel_disconnection(const SecureChannel *channel) {
    bool has_refused = secure_channel_has_refused(channel);
    Disconnection disconnection = {
        .disconnect_reason = has_refused ? DISCONNECT_WRONG_PASSWORD
                                         : client_session_disconnect_reason(channel->session),
        .is_server_open = has_refused && channel->proved == TRUST_OPEN,
    };
    error_set(&disconnection.reason, "%s",
              disconnection.disconnect_reason == DISCONNECT_WRONG_PASSWORD
                  ? password_fault(channel)
                  : client_session_ending(channel->session));
    return disconnection;
}

void secure_channel_connected(SecureChannel *channel) {
    channel->has_said_hello = false;
}

static void receive_answer(SecureChannel *channel, const uint8_t *bytes, size_t size) {
    HandshakeAnswer answer;
    if (size != sizeof answer || bytes[0] != HANDSHAKE_ANSWER) return;
    memcpy(&answer, bytes, size);
    channel->was_answered = true;
    channel->proved = handshake_accept(&channel->offer, &answer, &channel->cipher);
    if (has_cipher(channel)) return;
    // A hello without its password tells the server, which then counts it and disconnects.
    memset(channel->offer.hello.password_share, 0, SHARE_BYTES);
    channel->has_said_hello = false;
}

void secure_channel_receive(SecureChannel *channel, const uint8_t *bytes, size_t size,
                            Nanoseconds now) {
    Datagram message;
    if (!channel->was_answered)
        receive_answer(channel, bytes, size);
    else if (has_cipher(channel)
             && cipher_decrypt(&channel->cipher, bytes, size, &message) == CIPHER_DECRYPTED)
        client_session_receive(channel->session, message.bytes, message.size, now);
}

static void say_hello(SecureChannel *channel, Nanoseconds now, Outbox *outbox) {
    if (channel->has_said_hello && now - channel->said_hello_at < HELLO_INTERVAL) return;
    channel->has_said_hello = true;
    channel->said_hello_at = now;
    Datagram *datagram = outbox_add(outbox, 0);
    datagram->size = sizeof channel->offer.hello;
    memcpy(datagram->bytes, &channel->offer.hello, datagram->size);
}

void secure_channel_update(SecureChannel *channel, Nanoseconds now, Outbox *outbox) {
    Outbox *waiting = &channel->waiting;
    client_session_update(channel->session, now, waiting);
    if (client_session_state(channel->session) == CLIENT_ENDED) return;
    if (!has_cipher(channel)) {
        // The session repeats itself. Its newest message is kept, to go as soon as there is a key.
        if (waiting->count > 1) {
            waiting->items[0] = waiting->items[waiting->count - 1];
            waiting->count = 1;
        }
        say_hello(channel, now, outbox);
        return;
    }
    for (size_t i = 0; i < waiting->count; i++) {
        cipher_encrypt(&channel->cipher, &waiting->items[i]);
        array_push(outbox, waiting->items[i]);
    }
    array_clear(waiting);
}
