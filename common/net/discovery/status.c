// query   magic:8 '?' nonce:8 zeroes:239
// reply   magic:8 '!' nonce:8 server:8 version:2 mode:1 flags:1 players:2 most:2 name scene
//
// Numbers are big-endian. A text is a byte of length and then UTF-8.
#include "common/net/discovery/status.h"

#include <assert.h>
#include <string.h>

enum { QUERY = '?', REPLY = '!', HAS_PASSWORD = 1, REPLY_FIXED_BYTES = 33 };

static_assert(REPLY_FIXED_BYTES + 2 * (1 + MAX_NAME_BYTES) <= STATUS_QUERY_BYTES,
              "a reply is no longer than its query");

/// ENet would take the fifth byte for a command, and it has none of that number.
static const uint8_t MAGIC[] = {0xff, 0xff, 't', 'o', 'p', 'p', 'l', 'e'};

static void put_number(uint8_t **at, uint64_t value, int bytes) {
    while (bytes-- > 0) *(*at)++ = (uint8_t)(value >> 8 * bytes);
}

static uint64_t take_number(const uint8_t **at, int bytes) {
    uint64_t value = 0;
    while (bytes-- > 0) value = value << 8 | *(*at)++;
    return value;
}

static void put_name(uint8_t **at, const Name *name) {
    size_t length = strnlen(name->text, MAX_NAME_BYTES);
    put_number(at, length, 1);
    memcpy(*at, name->text, length);
    *at += length;
}

static bool take_name(const uint8_t **at, const uint8_t *end, Name *name) {
    if (*at == end) return false;
    size_t length = take_number(at, 1);
    if (length > (size_t)(end - *at)) return false;
    char text[UINT8_MAX + 1] = "";
    memcpy(text, *at, length);
    *at += length;
    *name = name_from(text);
    return true;
}

static uint8_t *put_start(uint8_t *bytes, uint8_t kind, uint64_t nonce) {
    memcpy(bytes, MAGIC, sizeof MAGIC);
    uint8_t *at = bytes + sizeof MAGIC;
    put_number(&at, kind, 1);
    put_number(&at, nonce, 8);
    return at;
}

static bool take_start(const uint8_t **at, uint8_t kind, uint64_t *nonce) {
    if (memcmp(*at, MAGIC, sizeof MAGIC) != 0) return false;
    *at += sizeof MAGIC;
    if (take_number(at, 1) != kind) return false;
    *nonce = take_number(at, 8);
    return true;
}

void status_query_write(uint64_t nonce, uint8_t bytes[STATUS_QUERY_BYTES]) {
    memset(bytes, 0, STATUS_QUERY_BYTES);
    put_start(bytes, QUERY, nonce);
}

bool status_query_read(const uint8_t *bytes, size_t size, uint64_t *nonce) {
    return size >= STATUS_QUERY_BYTES && take_start(&bytes, QUERY, nonce);
}

size_t status_reply_write(const StatusReply *reply, uint8_t bytes[STATUS_QUERY_BYTES]) {
    const ServerStatus *status = &reply->status;
    uint8_t *at = put_start(bytes, REPLY, reply->nonce);
    put_number(&at, reply->server_id, 8);
    put_number(&at, reply->protocol_version, 2);
    put_number(&at, status->mode, 1);
    put_number(&at, status->has_password ? HAS_PASSWORD : 0, 1);
    put_number(&at, status->players, 2);
    put_number(&at, status->max_players, 2);
    put_name(&at, &status->name);
    put_name(&at, &status->scene);
    return (size_t)(at - bytes);
}

bool status_reply_read(const uint8_t *bytes, size_t size, StatusReply *reply) {
    const uint8_t *at = bytes;
    if (size < REPLY_FIXED_BYTES || !take_start(&at, REPLY, &reply->nonce)) return false;
    ServerStatus *status = &reply->status;
    reply->server_id = take_number(&at, 8);
    reply->protocol_version = (uint32_t)take_number(&at, 2);
    uint64_t mode = take_number(&at, 1);
    status->mode = mode < MODE_COUNT ? (Mode)mode : MODE_COUNT;
    status->has_password = take_number(&at, 1) & HAS_PASSWORD;
    status->players = (uint32_t)take_number(&at, 2);
    status->max_players = (uint32_t)take_number(&at, 2);
    return take_name(&at, bytes + size, &status->name)
           && take_name(&at, bytes + size, &status->scene);
}
