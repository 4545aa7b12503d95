#include "server/session/admission/admission.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/bucket.h"

// ---- How often each address has joined, and guessed at a password ----

typedef struct {
    uint32_t address;
    bool knew_password;
    Bucket joins, guesses;
} AddressRecord;

typedef struct {
    double address_burst;
    Bucket joins, guesses;
    AddressRecord records[REMEMBERED_ADDRESSES];
    size_t record_count;
} AddressBook;

static bool is_sooner_forgotten(const AddressRecord *a, const AddressRecord *b) {
    if (a->knew_password != b->knew_password) return b->knew_password;
    return a->joins.filled_at < b->joins.filled_at;
}

/// A newcomer to a full book takes the place of whoever has stayed away for longest.
static AddressRecord *find_record(AddressBook *book, uint32_t address, Nanoseconds now) {
    AddressRecord *place = book->records;
    for (AddressRecord *record = book->records; record < book->records + book->record_count;
         record++) {
        if (record->address == address) return record;
        if (is_sooner_forgotten(record, place)) place = record;
    }
    if (book->record_count < REMEMBERED_ADDRESSES) place = &book->records[book->record_count++];
    *place = (AddressRecord){
        .address = address,
        .joins = bucket_full(ADDRESS_JOINS_PER_MINUTE / 60.0, book->address_burst, now),
        .guesses = bucket_full(ADDRESS_GUESSES_PER_MINUTE / 60.0, book->address_burst, now)};
    return place;
}

/// An address that is refused takes nothing from the others. One that has known a password is held
/// to its own limit alone, so that a flood from other addresses cannot lock it out.
static bool take_from_both(const AddressRecord *record, Bucket *own, Bucket *shared,
                           Nanoseconds now) {
    if (!bucket_has_token(own, now) || (!bucket_has_token(shared, now) && !record->knew_password))
        return false;
    own->tokens--;
    shared->tokens = fmax(shared->tokens - 1, 0);
    return true;
}

/// This and the next count one more, or return false when that would be too many.
static bool address_book_take_join(AddressBook *book, uint32_t address, Nanoseconds now) {
    if (ipv4_is_loopback(address)) return true;
    AddressRecord *record = find_record(book, address, now);
    return take_from_both(record, &record->joins, &book->joins, now);
}

static bool address_book_take_guess(AddressBook *book, uint32_t address, Nanoseconds now) {
    if (!ipv4_is_loopback(address)) {
        AddressRecord *record = find_record(book, address, now);
        return take_from_both(record, &record->guesses, &book->guesses, now);
    }
    // A tunnel makes the whole world look like loopback.
    return bucket_take(&book->guesses, now);
}

static void return_token(Bucket *bucket) {
    bucket->tokens = fmin(bucket->tokens + 1, bucket->depth);
}

/// A guess was right, and so does not count.
static void address_book_return_guess(AddressBook *book, uint32_t address, Nanoseconds now) {
    return_token(&book->guesses);
    if (ipv4_is_loopback(address)) return;
    AddressRecord *record = find_record(book, address, now);
    return_token(&record->guesses);
    record->knew_password = true;
}

// ---- The admission ----

typedef enum {
    STAGE_ABSENT,    // or dismissed
    STAGE_SILENT,    // has yet to say hello
    STAGE_ANSWERED,  // its first encrypted message will show which role's password it has
    STAGE_ADMITTED,
} AdmissionStage;

typedef struct {
    AdmissionStage stage;
    uint32_t address;
    Nanoseconds connected_at;
    Bucket messages, bytes;

    HandshakeHello hello;
    HandshakeAnswer answer;
    bool awaits_answer;
    bool has_cipher[ROLE_COUNT];
    Cipher ciphers[ROLE_COUNT];
    Role role;  // once it is admitted
} AdmissionClient;

struct Admission {
    Sessions *sessions;
    Secret secrets[ROLE_COUNT];
    uint32_t max_per_address;
    uint16_t first_counter;
    Bucket handshakes;
    AddressBook book;
    uint32_t bans[MAX_BANS];  // oldest first
    size_t ban_count;
    AdmissionStats stats;
    AdmissionClient clients[MAX_PLAYERS + SPARE_PEERS];
};

Admission *admission_create(Sessions *sessions, const AdmissionConfig *config) {
    Admission *admission = memory_allocate(1, sizeof *admission);
    admission->sessions = sessions;
    admission->secrets[ROLE_PLAYER] = secret_from(config->password);
    admission->secrets[ROLE_ADMIN] = secret_from(config->admin_password);
    admission->max_per_address =
        config->max_per_address ? config->max_per_address : DEFAULT_MAX_PER_ADDRESS;
    admission->first_counter = config->first_counter;
    admission->handshakes = bucket_full(HANDSHAKES_PER_SECOND, HANDSHAKE_BURST, 0);
    admission->book.address_burst = fmax(2.0 * admission->max_per_address, MIN_ADDRESS_BURST);
    admission->book.joins = bucket_full(JOINS_PER_SECOND, JOIN_BURST, 0);
    admission->book.guesses = bucket_full(GUESSES_PER_SECOND, GUESS_BURST, 0);
    return admission;
}

void admission_destroy(Admission *admission) {
    if (admission) secret_wipe(admission, sizeof *admission);
    free(admission);
}

void admission_set_password(Admission *admission, const char *password) {
    admission->secrets[ROLE_PLAYER] = secret_from(password);
}

AdmissionStats admission_stats(const Admission *admission) {
    return admission->stats;
}

uint32_t admission_address(const Admission *admission, uint32_t peer) {
    assert(peer < COUNT_OF(admission->clients));
    return admission->clients[peer].address;
}

// ---- Coming and going ----

void admission_disconnect(Admission *admission, uint32_t peer) {
    assert(peer < COUNT_OF(admission->clients));
    AdmissionClient *client = &admission->clients[peer];
    if (client->stage == STAGE_ADMITTED) sessions_disconnect(admission->sessions, peer);
    *client = (AdmissionClient){.address = client->address};
}

static void dismiss(Admission *admission, uint32_t peer, DisconnectReason reason, Outbox *outbox) {
    admission_disconnect(admission, peer);
    outbox_add(outbox, peer)->disconnect_reason = reason;
}

static bool is_at(const AdmissionClient *client, uint32_t address) {
    return client->stage != STAGE_ABSENT && client->address == address;
}

/// `ban_count` when there is none.
static size_t find_ban(const Admission *admission, uint32_t address) {
    size_t at = 0;
    while (at < admission->ban_count && admission->bans[at] != address) at++;
    return at;
}

static DisconnectReason check_address(Admission *admission, uint32_t address, Nanoseconds now) {
    if (find_ban(admission, address) < admission->ban_count) return DISCONNECT_BANNED;
    uint32_t present = 0;
    for (size_t i = 0; i < COUNT_OF(admission->clients); i++)
        present += is_at(&admission->clients[i], address);
    if (present >= admission->max_per_address && !ipv4_is_loopback(address))
        return DISCONNECT_CROWDED_ADDRESS;
    return address_book_take_join(&admission->book, address, now) ? DISCONNECT_NONE
                                                                  : DISCONNECT_TOO_MANY_JOINS;
}

static void take_out_datagrams(Outbox *outbox, uint32_t peer) {
    size_t kept = 0;
    for (size_t i = 0; i < outbox->count; i++)
        if (outbox->items[i].peer != peer && kept++ < i) outbox->items[kept - 1] = outbox->items[i];
    outbox->count = kept;
}

void admission_connect(Admission *admission, uint32_t peer, uint32_t address, Nanoseconds now,
                       Outbox *outbox) {
    admission_disconnect(admission, peer);
    take_out_datagrams(outbox, peer);
    DisconnectReason refusal = check_address(admission, address, now);
    admission->clients[peer] = (AdmissionClient){
        .stage = STAGE_SILENT,
        .address = address,
        .connected_at = now,
        .messages = bucket_full(MESSAGES_PER_SECOND, UNADMITTED_MESSAGE_BURST, now),
        .bytes = bucket_full(BYTES_PER_SECOND, BYTE_BURST, now)};
    if (refusal != DISCONNECT_NONE) dismiss(admission, peer, refusal, outbox);
}

void admission_update(Admission *admission, Nanoseconds now, Outbox *outbox) {
    for (uint32_t peer = 0; peer < COUNT_OF(admission->clients); peer++) {
        const AdmissionClient *client = &admission->clients[peer];
        bool is_pending = client->stage == STAGE_SILENT || client->stage == STAGE_ANSWERED;
        if (is_pending && now - client->connected_at >= CONNECT_TIMEOUT_SECONDS * SECOND)
            dismiss(admission, peer, DISCONNECT_SILENCE, outbox);
    }
}

bool admission_ban(Admission *admission, uint32_t address, Outbox *outbox) {
    size_t at = find_ban(admission, address);
    if (at == MAX_BANS) return false;
    if (at == admission->ban_count) admission->bans[admission->ban_count++] = address;
    for (uint32_t peer = 0; peer < COUNT_OF(admission->clients); peer++)
        if (is_at(&admission->clients[peer], address))
            dismiss(admission, peer, DISCONNECT_BANNED, outbox);
    return true;
}

bool admission_unban(Admission *admission, uint32_t address) {
    size_t at = find_ban(admission, address);
    if (at == admission->ban_count) return false;
    memmove(admission->bans + at, admission->bans + at + 1,
            (--admission->ban_count - at) * sizeof address);
    return true;
}

const uint32_t *admission_bans(const Admission *admission, size_t *count) {
    *count = admission->ban_count;
    return admission->bans;
}

// ---- Receiving: each step returns the reason to disconnect the peer, if there is one ----

static DisconnectReason drop(Admission *admission) {
    admission->stats.dropped++;
    return DISCONNECT_NONE;
}

static void answer_role(Admission *admission, AdmissionClient *client, Role role) {
    client->has_cipher[role] = handshake_answer_role(
        &client->hello, role, &admission->secrets[role], &client->answer, &client->ciphers[role]);
}

/// An answer tells its reader whether a password was right, so it counts as a guess from the start.
static DisconnectReason answer_hello(Admission *admission, AdmissionClient *client,
                                     Nanoseconds now) {
    bool is_locked = admission->secrets[ROLE_PLAYER].is_set;
    bool has_admins = admission->secrets[ROLE_ADMIN].is_set;
    bool has_password = handshake_offers_password(&client->hello);
    if (is_locked && !has_password) return DISCONNECT_WRONG_PASSWORD;
    bool is_guess = has_password && (is_locked || has_admins);
    if (is_guess && !address_book_take_guess(&admission->book, client->address, now))
        return DISCONNECT_TOO_MANY_JOINS;

    admission->handshakes.tokens--;
    client->answer = handshake_begin_answer(admission->first_counter);
    answer_role(admission, client, ROLE_PLAYER);
    if (has_admins && is_guess) answer_role(admission, client, ROLE_ADMIN);
    client->stage = STAGE_ANSWERED;
    client->awaits_answer = true;
    return DISCONNECT_NONE;
}

static DisconnectReason receive_first_hello(Admission *admission, AdmissionClient *client,
                                            const uint8_t *bytes, size_t size, Nanoseconds now) {
    uint16_t version;
    if (!handshake_read_version(bytes, size, &version)) return drop(admission);
    if (version < PROTOCOL_VERSION) return DISCONNECT_CLIENT_TOO_OLD;
    if (version > PROTOCOL_VERSION) return DISCONNECT_SERVER_TOO_OLD;
    if (size != sizeof client->hello || !bucket_has_token(&admission->handshakes, now))
        return drop(admission);
    memcpy(&client->hello, bytes, size);
    return answer_hello(admission, client, now);
}

/// An encrypted message may begin with any bytes, so it is the nonce that marks a repeated hello.
static bool is_hello_again(const AdmissionClient *client, const uint8_t *bytes, size_t size) {
    return size == sizeof client->hello
           && memcmp(bytes, &client->hello, offsetof(HandshakeHello, password_share)) == 0;
}

/// A client whose password fitted neither role says so, by leaving it out.
static DisconnectReason receive_hello_again(Admission *admission, AdmissionClient *client,
                                            const uint8_t *bytes) {
    if (client->stage == STAGE_ADMITTED) return drop(admission);
    if (memcmp(bytes, &client->hello, sizeof client->hello) != 0) return DISCONNECT_WRONG_PASSWORD;
    client->awaits_answer = true;
    return DISCONNECT_NONE;
}

static void admit(Admission *admission, uint32_t peer, Role role, Nanoseconds now) {
    AdmissionClient *client = &admission->clients[peer];
    client->stage = STAGE_ADMITTED;
    client->role = role;
    client->awaits_answer = false;
    client->has_cipher[role == ROLE_ADMIN ? ROLE_PLAYER : ROLE_ADMIN] = false;
    client->messages = bucket_full(MESSAGES_PER_SECOND, MESSAGE_BURST, now);
    if (admission->secrets[role].is_set)
        address_book_return_guess(&admission->book, client->address, now);
    admission->stats.admitted++;
    sessions_connect(admission->sessions, peer, now);
    if (role == ROLE_ADMIN) sessions_grant_admin(admission->sessions, peer);
}

static DisconnectReason receive_encrypted(Admission *admission, uint32_t peer, const uint8_t *bytes,
                                          size_t size, Nanoseconds now, Outbox *outbox) {
    AdmissionClient *client = &admission->clients[peer];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!client->has_cipher[role]) continue;
        Datagram message;
        CipherOutcome outcome = cipher_decrypt(&client->ciphers[role], bytes, size, &message);
        if (outcome == CIPHER_FORGED) continue;
        if (outcome == CIPHER_STALE) return drop(admission);
        if (client->stage != STAGE_ADMITTED) admit(admission, peer, role, now);
        sessions_receive(admission->sessions, peer, message.bytes, message.size, now, outbox);
        return DISCONNECT_NONE;
    }
    admission->stats.forged++;
    return DISCONNECT_NONE;
}

static bool charge(Bucket *bucket, double cost, Nanoseconds now) {
    bucket_fill(bucket, now);
    bucket->tokens -= cost;
    return bucket->tokens >= 0;
}

static DisconnectReason receive(Admission *admission, uint32_t peer, const uint8_t *bytes,
                                size_t size, Nanoseconds now, Outbox *outbox) {
    AdmissionClient *client = &admission->clients[peer];
    if (client->stage == STAGE_ABSENT) return drop(admission);
    if (!charge(&client->messages, 1, now) || !charge(&client->bytes, (double)size, now))
        return DISCONNECT_FLOODING;
    if (client->stage == STAGE_SILENT)
        return receive_first_hello(admission, client, bytes, size, now);
    if (is_hello_again(client, bytes, size)) return receive_hello_again(admission, client, bytes);
    return receive_encrypted(admission, peer, bytes, size, now, outbox);
}

void admission_receive(Admission *admission, uint32_t peer, const uint8_t *bytes, size_t size,
                       Nanoseconds now, Outbox *outbox) {
    assert(peer < COUNT_OF(admission->clients));
    admission->stats.bytes_in += size + TRANSPORT_HEADER_BYTES;
    DisconnectReason reason = receive(admission, peer, bytes, size, now, outbox);
    if (reason != DISCONNECT_NONE) dismiss(admission, peer, reason, outbox);
}

// ---- Sending ----

static void count_as_sent(Admission *admission, const Datagram *datagram) {
    admission->stats.datagrams_out++;
    admission->stats.bytes_out += datagram->size + TRANSPORT_HEADER_BYTES;
}

/// Returns false for one that must not be sent.
static bool encrypt_datagram(Admission *admission, Datagram *datagram) {
    assert(datagram->peer < COUNT_OF(admission->clients));
    if (datagram->disconnect_reason != DISCONNECT_NONE) {
        admission_disconnect(admission, datagram->peer);
        return true;
    }
    AdmissionClient *client = &admission->clients[datagram->peer];
    if (client->stage != STAGE_ADMITTED) return false;
    cipher_encrypt(&client->ciphers[client->role], datagram);
    count_as_sent(admission, datagram);
    return true;
}

void admission_encrypt(Admission *admission, Outbox *outbox) {
    size_t kept = 0;
    for (size_t i = 0; i < outbox->count; i++)
        if (encrypt_datagram(admission, &outbox->items[i]) && kept++ < i)
            outbox->items[kept - 1] = outbox->items[i];
    outbox->count = kept;

    for (uint32_t peer = 0; peer < COUNT_OF(admission->clients); peer++) {
        AdmissionClient *client = &admission->clients[peer];
        if (!client->awaits_answer) continue;
        client->awaits_answer = false;
        Datagram *datagram = outbox_add(outbox, peer);
        datagram->size = sizeof client->answer;
        memcpy(datagram->bytes, &client->answer, datagram->size);
        count_as_sent(admission, datagram);
    }
}
