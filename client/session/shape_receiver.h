// Puts the stream of shapes together from the ends of updates, which come in any order.
#pragma once

#include "common/protocol/messages.h"
#include "common/protocol/shape_record.h"

/// All zeroes is the start of a world's stream.
typedef struct {
    uint32_t offset;  // in the stream, of `bytes`, which begin with a record
    ShapeBytes bytes;
    ARRAY(bool) has_come;  // for each of them
    size_t gap;            // the first that has not
} ShapeReceiver;

/// Whether the segment lies within the window.
bool shape_receiver_can_take(const ShapeReceiver *receiver, const ShapeSegment *segment);

/// Adds each record that is now whole, and has none missing before it, to the table.
void shape_receiver_take(ShapeReceiver *receiver, const ShapeSegment *segment, ShapeTable *table);

void shape_receiver_free(ShapeReceiver *receiver);
