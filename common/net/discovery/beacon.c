#include "common/net/discovery/beacon.h"

#include "common/system/clock.h"
#include "common/system/entropy.h"

static bool is_in_subnet(uint32_t address, uint32_t first, uint32_t second, int prefix_bits) {
    return (address ^ (first << 24 | second << 16)) >> (32 - prefix_bits) == 0;
}

/// Loopback, private (RFC 1918) or link-local (RFC 3927).
static bool is_nearby(uint32_t address) {
    return ipv4_is_loopback(address) || is_in_subnet(address, 10, 0, 8)
           || is_in_subnet(address, 172, 16, 12) || is_in_subnet(address, 192, 168, 16)
           || is_in_subnet(address, 169, 254, 16);
}

/// A bucket of all zeroes starts full.
static bool take_token(Bucket *bucket, double rate, Nanoseconds now) {
    if (bucket->rate == 0) *bucket = bucket_full(rate, rate, now);
    return bucket_take(bucket, now);
}

size_t beacon_answer(Beacon *beacon, uint32_t source, const uint8_t *bytes, size_t size,
                     Nanoseconds now, uint8_t reply[STATUS_QUERY_BYTES]) {
    // The source's own bucket comes first, so that one flood cannot empty everyone's.
    bool is_due =
        is_nearby(source) && status_query_read(bytes, size, &beacon->reply.nonce)
        && take_token(&beacon->sources[source % SOURCE_BUCKETS], REPLIES_PER_SECOND_PER_SOURCE, now)
        && take_token(&beacon->all, REPLIES_PER_SECOND, now);
    return is_due ? status_reply_write(&beacon->reply, reply) : 0;
}

static size_t answer_now(void *beacon, uint32_t source, const uint8_t *bytes, size_t size,
                         uint8_t reply[MAX_DATAGRAM_BYTES]) {
    return beacon_answer(beacon, source, bytes, size, clock_now(), reply);
}

void beacon_set(Beacon *beacon, Transport *transport, const ServerStatus *status) {
    StatusReply *reply = &beacon->reply;
    if (reply->server_id == 0) entropy_fill(&reply->server_id, sizeof reply->server_id);
    reply->protocol_version = PROTOCOL_VERSION;
    reply->status = *status;
    transport_answer_with(transport, answer_now, beacon);
}
