#include "server/timeline/recording/bytes.h"

#include <string.h>

enum { MAX_NUMBER_BYTES = 10 };

static void make_room(Bytes *out, size_t size) {
    if (out->capacity - out->count < size) array_reserve(out, out->count + size);
}

void bytes_put(Bytes *out, const void *data, size_t size) {
    if (size == 0) return;
    make_room(out, size);
    memcpy(out->items + out->count, data, size);
    out->count += size;
}

void bytes_put_fixed(Bytes *out, uint64_t value, size_t size) {
    make_room(out, size);
    for (size_t i = 0; i < size; i++) out->items[out->count++] = (uint8_t)(value >> 8 * i);
}

void bytes_put_float(Bytes *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bytes_put_fixed(out, bits, sizeof bits);
}

void bytes_put_varint(Bytes *out, uint64_t value) {
    make_room(out, MAX_NUMBER_BYTES);
    for (; value >= 0x80; value >>= 7) out->items[out->count++] = (uint8_t)(value | 0x80);
    out->items[out->count++] = (uint8_t)value;
}

void bytes_put_signed(Bytes *out, int32_t value) {
    uint32_t doubled = (uint32_t)value << 1;
    bytes_put_varint(out, value < 0 ? ~doubled : doubled);
}

void bytes_put_block(Bytes *out, const void *data, size_t size) {
    bytes_put_varint(out, size);
    bytes_put(out, data, size);
}

static uint64_t fail(Cursor *in) {
    in->left = 0;
    in->has_failed = true;
    return 0;
}

uint64_t cursor_fixed(Cursor *in, size_t size) {
    if (in->left < size) return fail(in);
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)*in->at++ << 8 * i;
    in->left -= size;
    return value;
}

float cursor_float(Cursor *in) {
    uint32_t bits = (uint32_t)cursor_fixed(in, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t cursor_varint(Cursor *in, uint64_t max) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint64_t byte = cursor_fixed(in, 1);
        if (in->has_failed || (shift == 63 && byte > 1)) break;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return value <= max ? value : fail(in);
    }
    return fail(in);
}

int32_t cursor_signed(Cursor *in) {
    uint64_t code = cursor_varint(in, UINT32_MAX);
    int32_t half = (int32_t)(code >> 1);
    return code & 1 ? -half - 1 : half;
}

Cursor cursor_block(Cursor *in) {
    size_t size = cursor_varint(in, SIZE_MAX);
    if (size > in->left) size = fail(in);
    Cursor block = {in->at, size, in->has_failed};
    if (size > 0) in->at += size;
    in->left -= size;
    return block;
}
