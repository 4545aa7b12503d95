// One piece of a shape, as bytes that are the same for every client. docs/protocol.md gives every
// bit. A client is sent a stream of these records, in the order that suits its camera.
#pragma once

#include "common/protocol/limits.h"
#include "common/protocol/quantise.h"
#include "common/protocol/shape_table.h"

enum {
    MAX_SHAPE_RECORD_BYTES = 2 + UINT16_MAX,  // with the size that it begins with
    // A client takes no byte of the stream that lies further beyond the last whole record.
    SHAPE_WINDOW_BYTES = 1 << 18,
    MAX_FINENESS = 15,
};

typedef ARRAY(uint8_t) ShapeBytes;

/// What every record of a shape repeats, since any may come first.
typedef struct {
    uint32_t id;
    ShapeKind kind;
    uint32_t piece_total;
    uint32_t fineness;  // its points are multiples of shape_step
    Vec3 origin;
} ShapeHead;

static inline float shape_step(uint32_t fineness) {
    return FINEST_STEP / (float)(1U << fineness);
}

/// The least fineness at which edges of about `detail` m keep their directions, as far as the
/// points, which are within `reach` m along each axis, then fit their codes.
uint32_t shape_fineness(float detail, float reach);

/// The nearest multiple of the step that a record can hold.
Steps shape_point_encode(Vec3 point, uint32_t fineness);

/// Appends a record of 1 to MAX_PIECE_TRIANGLES triangles, each of which is three different points.
void shape_record_write_surface(ShapeBytes *bytes, const ShapeHead *head, uint32_t piece,
                                const Steps *corners, uint32_t triangle_count);

/// Appends a record of 1 to MAX_PIECE_PARTS parts.
void shape_record_write_parts(ShapeBytes *bytes, const ShapeHead *head, uint32_t piece,
                              const ShapePart *parts, uint32_t count);

/// Adds the whole records that the bytes begin with to the table, and returns their size. It skips
/// one that is malformed, is a repeat, or would pass a limit.
size_t shape_records_read(ShapeTable *table, const uint8_t *bytes, size_t size);
