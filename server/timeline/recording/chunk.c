#include "server/timeline/recording/chunk.h"

#include <assert.h>

#include <sodium/crypto_shorthash_siphash24.h>

enum { CHECK_BYTES = 4 };

uint32_t chunk_check(const uint8_t *bytes, size_t size) {
    static const uint8_t key[crypto_shorthash_siphash24_KEYBYTES] = {0};
    uint8_t hash[crypto_shorthash_siphash24_BYTES];
    crypto_shorthash_siphash24(hash, size > 0 ? bytes : key, size, key);
    return (uint32_t)cursor_fixed(&(Cursor){.at = hash, .left = sizeof hash}, CHECK_BYTES);
}

void chunk_put_head(Bytes *out, const ChunkHead *head) {
    size_t start = out->count;
    bytes_put_fixed(out, head->type, 4);
    bytes_put_fixed(out, head->size, 4);
    bytes_put_fixed(out, head->tick, 8);
    bytes_put_fixed(out, head->body_check, CHECK_BYTES);
    bytes_put_fixed(out, chunk_check(out->items + start, out->count - start), CHECK_BYTES);
}

void chunk_put(Bytes *out, uint32_t type, uint64_t tick, const uint8_t *body, size_t size) {
    assert(size <= CHUNK_MAX_BYTES);
    chunk_put_head(out, &(ChunkHead){type, (uint32_t)size, tick, chunk_check(body, size)});
    bytes_put(out, body, size);
}

bool chunk_read_head(const uint8_t bytes[CHUNK_HEAD_BYTES], ChunkHead *head) {
    Cursor in = {.at = bytes, .left = CHUNK_HEAD_BYTES};
    head->type = (uint32_t)cursor_fixed(&in, 4);
    head->size = (uint32_t)cursor_fixed(&in, 4);
    head->tick = cursor_fixed(&in, 8);
    head->body_check = (uint32_t)cursor_fixed(&in, CHECK_BYTES);
    return cursor_fixed(&in, CHECK_BYTES) == chunk_check(bytes, CHUNK_HEAD_BYTES - CHECK_BYTES)
           && head->size <= CHUNK_MAX_BYTES;
}
