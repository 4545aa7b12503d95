// What a server tells those who look for one, and the two datagrams of docs/protocol.md.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/protocol/round.h"
#include "common/protocol/words.h"

typedef struct {
    Name name, scene;
    Mode mode;  // MODE_COUNT for one that this version does not know
    uint32_t players, max_players;
    bool has_password;
} ServerStatus;

enum { STATUS_QUERY_BYTES = 256 };  // no reply is longer

typedef struct {
    uint64_t nonce;      // the query's
    uint64_t server_id;  // the same at each of a server's addresses
    uint32_t protocol_version;
    ServerStatus status;
} StatusReply;

void status_query_write(uint64_t nonce, uint8_t bytes[STATUS_QUERY_BYTES]);
bool status_query_read(const uint8_t *bytes, size_t size, uint64_t *nonce);

/// Returns the reply's size.
size_t status_reply_write(const StatusReply *reply, uint8_t bytes[STATUS_QUERY_BYTES]);

/// Takes any bytes, and cleans the text as words.h does.
bool status_reply_read(const uint8_t *bytes, size_t size, StatusReply *reply);
