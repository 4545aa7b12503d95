// A stream of bits that is either read or written, so that one function describes a message for
// both. Bits fill each byte from its lowest up, and a number's lowest bit comes first.
//
// Each function writes the value that it is pointed to, or reads into it, and returns false at the
// end of the bytes or for a value that is out of range. After that the stream is of no more use.
// The other headers here build on this one, and are private to the library.
#pragma once

#include <assert.h>
#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/math/vec3.h"
#include "common/protocol/limits.h"

/// The padding lets the stream load and store eight bytes at a time.
typedef struct {
    uint8_t bytes[MAX_MESSAGE_BYTES + 8];
} WireBuffer;

/// A copy of a Wire is a bookmark: assign it back to undo what was written since.
typedef struct {
    uint8_t *bytes;
    uint32_t position, limit;  // bits
    uint64_t last_byte;        // when writing: the bits so far of the byte at `position`
    bool is_reading;
    uint32_t *tally;  // for training, or NULL: how often each symbol of each prefix code was used
} Wire;

/// `size` is at most MAX_MESSAGE_BYTES.
static inline Wire wire_reader(WireBuffer *buffer, const uint8_t *bytes, uint32_t size) {
    assert(size <= MAX_MESSAGE_BYTES);
    memcpy(buffer->bytes, bytes, size);
    memset(buffer->bytes + size, 0, 8);
    return (Wire){.bytes = buffer->bytes, .limit = 8 * size, .is_reading = true};
}

static inline Wire wire_writer(WireBuffer *buffer, uint32_t capacity) {
    assert(capacity <= MAX_MESSAGE_BYTES);
    return (Wire){.bytes = buffer->bytes, .limit = 8 * capacity};
}

/// At least the next 56 bits, with zeroes past the end.
static inline uint64_t wire_peek(const Wire *wire) {
    uint64_t word;
    memcpy(&word, wire->bytes + wire->position / 8, 8);
    return le64toh(word) >> wire->position % 8;
}

/// `count` is at most 56.
static inline bool wire_wide_bits(Wire *wire, uint64_t *value, uint32_t count) {
    if (wire->position + count > wire->limit) return false;
    if (wire->is_reading) {
        *value = wire_peek(wire) & ((UINT64_C(1) << count) - 1);
    } else {
        assert(*value >> count == 0);
        uint32_t used = wire->position % 8;
        uint64_t word = wire->last_byte | *value << used, stored = htole64(word);
        memcpy(wire->bytes + wire->position / 8, &stored, 8);
        wire->last_byte = word >> ((used + count) & ~7U);
    }
    wire->position += count;
    return true;
}

static inline bool wire_bits(Wire *wire, uint32_t *value, uint32_t count) {
    uint64_t wide = wire->is_reading ? 0 : *value;
    if (!wire_wide_bits(wire, &wide, count)) return false;
    if (wire->is_reading) *value = (uint32_t)wide;
    return true;
}

static inline bool wire_bool(Wire *wire, bool *value) {
    uint32_t bit = !wire->is_reading && *value;
    if (!wire_bits(wire, &bit, 1)) return false;
    *value = bit;
    return true;
}

static inline bool wire_u16(Wire *wire, uint16_t *value) {
    uint32_t bits = wire->is_reading ? 0 : *value;
    if (!wire_bits(wire, &bits, 16)) return false;
    *value = (uint16_t)bits;
    return true;
}

static inline bool wire_bytes(Wire *wire, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t byte = wire->is_reading ? 0 : bytes[i];
        if (!wire_bits(wire, &byte, 8)) return false;
        bytes[i] = (uint8_t)byte;
    }
    return true;
}

/// How many bits it takes to write `value`; none for 0.
static inline uint32_t bit_width(uint32_t value) {
    return 63 - (uint32_t)__builtin_clzll((uint64_t)value << 1 | 1);
}

/// A number below `limit`, in as many bits as the largest needs.
static inline bool wire_below(Wire *wire, uint32_t *value, uint32_t limit) {
    return wire_bits(wire, value, bit_width(limit - 1)) && *value < limit;
}

/// An IEEE 754 single, from `low` to `high`; so never a NaN.
static inline bool wire_float(Wire *wire, float *value, float low, float high) {
    uint32_t bits = 0;
    if (!wire->is_reading) memcpy(&bits, value, 4);
    if (!wire_bits(wire, &bits, 32)) return false;
    memcpy(value, &bits, 4);
    return *value >= low && *value <= high;
}

static inline bool wire_vec3(Wire *wire, Vec3 *v, float limit) {
    return wire_float(wire, &v->x, -limit, limit) && wire_float(wire, &v->y, -limit, limit)
           && wire_float(wire, &v->z, -limit, limit);
}

/// A number below 2^24 that is usually small, in the exponential Golomb code of an order up to 7:
/// n zeroes, a one, and the low n + `order` bits of the number plus 2^`order`.
static inline bool wire_small(Wire *wire, uint32_t *value, uint32_t order) {
    uint64_t code = 0;
    uint32_t zeroes;
    if (wire->is_reading) {
        zeroes = (uint32_t)__builtin_ctzll(wire_peek(wire) | 1 << 25);
        if (zeroes > 24) return false;
    } else {
        uint32_t biased = *value + (1U << order);
        zeroes = bit_width(biased >> order >> 1);
        code = (uint64_t)((biased - (1U << (zeroes + order))) << 1 | 1) << zeroes;
    }
    if (!wire_wide_bits(wire, &code, 2 * zeroes + 1 + order)) return false;
    if (wire->is_reading)
        *value = (uint32_t)(code >> (zeroes + 1)) + (1U << (zeroes + order)) - (1U << order);
    return true;
}

/// 0, -1, 1, -2, 2... become 0, 1, 2, 3, 4...
static inline uint32_t zigzag(int32_t value) {
    return (uint32_t)value << 1 ^ (0U - ((uint32_t)value >> 31));
}

static inline int32_t unzigzag(uint32_t value) {
    return (int32_t)(value >> 1) ^ -(int32_t)(value & 1);
}

/// A number of at most `max` that is usually near `*last`, which it then replaces.
static inline bool wire_near(Wire *wire, uint32_t *value, uint32_t *last, uint32_t max) {
    uint32_t change = wire->is_reading ? 0 : zigzag((int32_t)*value - (int32_t)*last);
    if (!wire_small(wire, &change, 0)) return false;
    if (wire->is_reading) *value = *last + (uint32_t)unzigzag(change);
    *last = *value;
    return *value <= max;
}

/// Fills the byte with zeroes.
static inline bool wire_pad(Wire *wire) {
    uint32_t padding = 0;
    return wire_bits(wire, &padding, (8 - wire->position % 8) % 8) && padding == 0;
}

/// Pads the last byte. When reading, that must be the end.
static inline bool wire_end(Wire *wire) {
    return wire_pad(wire) && (!wire->is_reading || wire->position == wire->limit);
}
