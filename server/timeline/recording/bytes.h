// Numbers as bytes, the least significant first. A varint has seven bits to a byte, and the top bit
// of each but its last is set. A signed one codes 0, -1, 1, -2 ... as 0, 1, 2, 3 ...
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/array.h"

typedef ARRAY(uint8_t) Bytes;

void bytes_put(Bytes *out, const void *data, size_t size);
void bytes_put_fixed(Bytes *out, uint64_t value, size_t size);
void bytes_put_float(Bytes *out, float value);
void bytes_put_varint(Bytes *out, uint64_t value);
void bytes_put_signed(Bytes *out, int32_t value);

/// Its size as a varint, and then the data.
void bytes_put_block(Bytes *out, const void *data, size_t size);

/// What is left to read. Reading past its end, or a value past its limit, gives zero and sets
/// `has_failed`, so a run of reads needs one check.
typedef struct {
    const uint8_t *at;
    size_t left;
    bool has_failed;
} Cursor;

uint64_t cursor_fixed(Cursor *in, size_t size);
float cursor_float(Cursor *in);
uint64_t cursor_varint(Cursor *in, uint64_t max);
int32_t cursor_signed(Cursor *in);
Cursor cursor_block(Cursor *in);
