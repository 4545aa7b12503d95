#include "server/session/admission/admission.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/session/admission/address_book.h"

typedef enum {
    STAGE_ABSENT,    // or dismissed
    STAGE_SILENT,    // has yet to say hello
    STAGE_ANSWERED,  // its first sealed message will show which door it can pass
    STAGE_INSIDE,
} Stage;

typedef struct {
    Stage stage;
    uint32_t address;
    Nanoseconds connected_at;
    Bucket messages, bytes;

    HandshakeHello hello;
    HandshakeAnswer answer;
    bool awaits_answer;
    bool has_seal[DOOR_COUNT];
    Seal seals[DOOR_COUNT];
    Door door;  // by which it came inside
} Visitor;

struct Gate {
    Sessions *sessions;
    Secret secrets[DOOR_COUNT];
    uint8_t seed[SEED_BYTES];
    uint32_t max_per_address;
    uint16_t first_counter;
    Bucket handshakes;
    AddressBook book;
    GateStats stats;
    Visitor visitors[MAX_PLAYERS + SPARE_PEERS];
};

Gate *gate_create(Sessions *sessions, const GateConfig *config) {
    Gate *gate = memory_allocate(1, sizeof *gate);
    gate->sessions = sessions;
    gate->secrets[DOOR_PLAYER] = secret_from(config->password);
    gate->secrets[DOOR_ADMIN] = secret_from(config->admin_password);
    memcpy(gate->seed, config->seed, SEED_BYTES);
    gate->max_per_address =
        config->max_per_address ? config->max_per_address : DEFAULT_MAX_PER_ADDRESS;
    gate->first_counter = config->first_counter;
    gate->handshakes = bucket_full(HANDSHAKES_PER_SECOND, HANDSHAKE_BURST, 0);
    address_book_start(&gate->book, gate->max_per_address);
    return gate;
}

void gate_destroy(Gate *gate) {
    if (gate) secret_wipe(gate, sizeof *gate);
    free(gate);
}

void gate_set_password(Gate *gate, const char *password) {
    gate->secrets[DOOR_PLAYER] = secret_from(password);
}

GateStats gate_stats(const Gate *gate) {
    return gate->stats;
}

uint32_t gate_address(const Gate *gate, uint32_t peer) {
    assert(peer < COUNT_OF(gate->visitors));
    return gate->visitors[peer].address;
}

// ---- Coming and going ----

void gate_disconnect(Gate *gate, uint32_t peer) {
    assert(peer < COUNT_OF(gate->visitors));
    Visitor *visitor = &gate->visitors[peer];
    if (visitor->stage == STAGE_INSIDE) sessions_disconnect(gate->sessions, peer);
    *visitor = (Visitor){.address = visitor->address};
}

static void dismiss(Gate *gate, uint32_t peer, Farewell farewell, Outbox *outbox) {
    gate_disconnect(gate, peer);
    outbox_add(outbox, peer)->farewell = farewell;
}

static bool is_at(const Visitor *visitor, uint32_t address) {
    return visitor->stage != STAGE_ABSENT && visitor->address == address;
}

static Farewell judge_address(Gate *gate, uint32_t address, Nanoseconds now) {
    if (address_book_is_banned(&gate->book, address)) return FAREWELL_BANNED;
    uint32_t present = 0;
    for (size_t i = 0; i < COUNT_OF(gate->visitors); i++)
        present += is_at(&gate->visitors[i], address);
    if (present >= gate->max_per_address && !ipv4_is_loopback(address))
        return FAREWELL_CROWDED_ADDRESS;
    return address_book_take_join(&gate->book, address, now) ? FAREWELL_NONE
                                                             : FAREWELL_TOO_MANY_JOINS;
}

static void take_out_datagrams(Outbox *outbox, uint32_t peer) {
    size_t kept = 0;
    for (size_t i = 0; i < outbox->count; i++)
        if (outbox->items[i].peer != peer && kept++ < i) outbox->items[kept - 1] = outbox->items[i];
    outbox->count = kept;
}

void gate_connect(Gate *gate, uint32_t peer, uint32_t address, Nanoseconds now, Outbox *outbox) {
    gate_disconnect(gate, peer);
    take_out_datagrams(outbox, peer);
    gate->stats.connections++;
    Farewell refusal = judge_address(gate, address, now);
    gate->visitors[peer] =
        (Visitor){.stage = STAGE_SILENT,
                  .address = address,
                  .connected_at = now,
                  .messages = bucket_full(MESSAGES_PER_SECOND, STRANGER_MESSAGE_BURST, now),
                  .bytes = bucket_full(BYTES_PER_SECOND, BYTE_BURST, now)};
    if (refusal != FAREWELL_NONE) dismiss(gate, peer, refusal, outbox);
}

void gate_update(Gate *gate, Nanoseconds now, Outbox *outbox) {
    for (uint32_t peer = 0; peer < COUNT_OF(gate->visitors); peer++) {
        const Visitor *visitor = &gate->visitors[peer];
        bool is_stranger = visitor->stage == STAGE_SILENT || visitor->stage == STAGE_ANSWERED;
        if (is_stranger && now - visitor->connected_at >= CONNECT_TIMEOUT_SECONDS * SECOND)
            dismiss(gate, peer, FAREWELL_SILENCE, outbox);
    }
}

bool gate_ban(Gate *gate, uint32_t address, Outbox *outbox) {
    if (!address_book_ban(&gate->book, address)) return false;
    for (uint32_t peer = 0; peer < COUNT_OF(gate->visitors); peer++)
        if (is_at(&gate->visitors[peer], address)) dismiss(gate, peer, FAREWELL_BANNED, outbox);
    return true;
}

bool gate_unban(Gate *gate, uint32_t address) {
    return address_book_unban(&gate->book, address);
}

const uint32_t *gate_bans(const Gate *gate, size_t *count) {
    *count = gate->book.ban_count;
    return gate->book.bans;
}

// ---- Receiving: each step returns the farewell that the peer has earned, if any ----

static Farewell drop(Gate *gate) {
    gate->stats.dropped++;
    return FAREWELL_NONE;
}

static void answer_door(Gate *gate, Visitor *visitor, Door door) {
    visitor->has_seal[door] =
        handshake_answer_door(&visitor->hello, door, &gate->secrets[door], gate->seed,
                              &visitor->answer, &visitor->seals[door]);
}

/// An answer tells its reader whether a password was right, so it counts as a guess from the start.
static Farewell answer_hello(Gate *gate, Visitor *visitor, Nanoseconds now) {
    bool is_locked = gate->secrets[DOOR_PLAYER].is_set;
    bool has_admins = gate->secrets[DOOR_ADMIN].is_set;
    bool has_password = handshake_offers_password(&visitor->hello);
    if (is_locked && !has_password) return FAREWELL_WRONG_PASSWORD;
    bool is_guess = has_password && (is_locked || has_admins);
    if (is_guess && !address_book_take_guess(&gate->book, visitor->address, now))
        return FAREWELL_TOO_MANY_JOINS;

    gate->handshakes.tokens--;
    visitor->answer = handshake_begin_answer(gate->first_counter);
    answer_door(gate, visitor, DOOR_PLAYER);
    if (has_admins && is_guess) answer_door(gate, visitor, DOOR_ADMIN);
    visitor->stage = STAGE_ANSWERED;
    visitor->awaits_answer = true;
    return FAREWELL_NONE;
}

static Farewell receive_first_hello(Gate *gate, Visitor *visitor, const uint8_t *bytes, size_t size,
                                    Nanoseconds now) {
    uint16_t version;
    if (!handshake_read_version(bytes, size, &version)) return drop(gate);
    if (version < PROTOCOL_VERSION) return FAREWELL_CLIENT_TOO_OLD;
    if (version > PROTOCOL_VERSION) return FAREWELL_SERVER_TOO_OLD;
    if (size != sizeof visitor->hello || !bucket_has_token(&gate->handshakes, now))
        return drop(gate);
    memcpy(&visitor->hello, bytes, size);
    return answer_hello(gate, visitor, now);
}

/// A sealed message may begin with any bytes, so it is the nonce that marks a repeated hello.
static bool is_hello_again(const Visitor *visitor, const uint8_t *bytes, size_t size) {
    return size == sizeof visitor->hello
           && memcmp(bytes, &visitor->hello, offsetof(HandshakeHello, password_share)) == 0;
}

/// A client whose password opened no door says so, by leaving it out.
static Farewell receive_hello_again(Gate *gate, Visitor *visitor, const uint8_t *bytes) {
    if (visitor->stage == STAGE_INSIDE) return drop(gate);
    if (memcmp(bytes, &visitor->hello, sizeof visitor->hello) != 0) return FAREWELL_WRONG_PASSWORD;
    visitor->awaits_answer = true;
    return FAREWELL_NONE;
}

static void admit(Gate *gate, uint32_t peer, Door door, Nanoseconds now) {
    Visitor *visitor = &gate->visitors[peer];
    visitor->stage = STAGE_INSIDE;
    visitor->door = door;
    visitor->awaits_answer = false;
    visitor->has_seal[door == DOOR_ADMIN ? DOOR_PLAYER : DOOR_ADMIN] = false;
    visitor->messages = bucket_full(MESSAGES_PER_SECOND, MESSAGE_BURST, now);
    if (gate->secrets[door].is_set) address_book_return_guess(&gate->book, visitor->address, now);
    gate->stats.admitted++;
    sessions_connect(gate->sessions, peer, now);
    if (door == DOOR_ADMIN) sessions_grant_admin(gate->sessions, peer);
}

static Farewell receive_sealed(Gate *gate, uint32_t peer, const uint8_t *bytes, size_t size,
                               Nanoseconds now, Outbox *outbox) {
    Visitor *visitor = &gate->visitors[peer];
    for (Door door = 0; door < DOOR_COUNT; door++) {
        if (!visitor->has_seal[door]) continue;
        Datagram message;
        SealOutcome outcome = seal_open(&visitor->seals[door], bytes, size, &message);
        if (outcome == SEAL_FORGED) continue;
        if (outcome == SEAL_STALE) return drop(gate);
        if (visitor->stage != STAGE_INSIDE) admit(gate, peer, door, now);
        sessions_receive(gate->sessions, peer, message.bytes, message.size, now, outbox);
        return FAREWELL_NONE;
    }
    gate->stats.forged++;
    return FAREWELL_NONE;
}

static bool charge(Bucket *bucket, double cost, Nanoseconds now) {
    bucket_fill(bucket, now);
    bucket->tokens -= cost;
    return bucket->tokens >= 0;
}

static Farewell receive(Gate *gate, uint32_t peer, const uint8_t *bytes, size_t size,
                        Nanoseconds now, Outbox *outbox) {
    Visitor *visitor = &gate->visitors[peer];
    if (visitor->stage == STAGE_ABSENT) return drop(gate);
    if (!charge(&visitor->messages, 1, now) || !charge(&visitor->bytes, (double)size, now))
        return FAREWELL_FLOODING;
    if (visitor->stage == STAGE_SILENT) return receive_first_hello(gate, visitor, bytes, size, now);
    if (is_hello_again(visitor, bytes, size)) return receive_hello_again(gate, visitor, bytes);
    return receive_sealed(gate, peer, bytes, size, now, outbox);
}

void gate_receive(Gate *gate, uint32_t peer, const uint8_t *bytes, size_t size, Nanoseconds now,
                  Outbox *outbox) {
    assert(peer < COUNT_OF(gate->visitors));
    gate->stats.datagrams_in++;
    gate->stats.bytes_in += size + TRANSPORT_HEADER_BYTES;
    Farewell farewell = receive(gate, peer, bytes, size, now, outbox);
    if (farewell != FAREWELL_NONE) dismiss(gate, peer, farewell, outbox);
}

// ---- Sending ----

static void count_as_sent(Gate *gate, const Datagram *datagram) {
    gate->stats.datagrams_out++;
    gate->stats.bytes_out += datagram->size + TRANSPORT_HEADER_BYTES;
}

/// Returns false for one that must not be sent.
static bool seal_datagram(Gate *gate, Datagram *datagram) {
    assert(datagram->peer < COUNT_OF(gate->visitors)
           && (size_t)datagram->farewell < GATE_FAREWELL_KINDS);
    if (datagram->farewell != FAREWELL_NONE) {
        gate->stats.farewells[datagram->farewell]++;
        gate_disconnect(gate, datagram->peer);
        return true;
    }
    Visitor *visitor = &gate->visitors[datagram->peer];
    if (visitor->stage != STAGE_INSIDE) return false;
    seal_close(&visitor->seals[visitor->door], datagram);
    count_as_sent(gate, datagram);
    return true;
}

static void add_answers(Gate *gate, Outbox *outbox) {
    for (uint32_t peer = 0; peer < COUNT_OF(gate->visitors); peer++) {
        Visitor *visitor = &gate->visitors[peer];
        if (!visitor->awaits_answer) continue;
        visitor->awaits_answer = false;
        Datagram *datagram = outbox_add(outbox, peer);
        datagram->size = sizeof visitor->answer;
        memcpy(datagram->bytes, &visitor->answer, datagram->size);
        count_as_sent(gate, datagram);
    }
}

void gate_seal(Gate *gate, Outbox *outbox) {
    size_t kept = 0;
    for (size_t i = 0; i < outbox->count; i++)
        if (seal_datagram(gate, &outbox->items[i]) && kept++ < i)
            outbox->items[kept - 1] = outbox->items[i];
    outbox->count = kept;
    add_answers(gate, outbox);
}
