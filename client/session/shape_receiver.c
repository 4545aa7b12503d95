#include "client/session/shape_receiver.h"

#include <string.h>

static int64_t end_of(const ShapeReceiver *receiver, const ShapeSegment *segment) {
    return (int64_t)segment->offset + segment->size - receiver->offset;
}

bool shape_receiver_can_take(const ShapeReceiver *receiver, const ShapeSegment *segment) {
    return segment->size == 0 || end_of(receiver, segment) <= SHAPE_WINDOW_BYTES;
}

void shape_receiver_take(ShapeReceiver *receiver, const ShapeSegment *segment, ShapeTable *table) {
    int64_t end = end_of(receiver, segment), first = end - segment->size;
    if (segment->size == 0 || end <= 0) return;
    if ((size_t)end > receiver->bytes.count) {
        array_resize(&receiver->bytes, (size_t)end);
        array_resize(&receiver->has_come, (size_t)end);
    }
    uint8_t *bytes = receiver->bytes.items;
    bool *has_come = receiver->has_come.items;
    for (int64_t at = first < 0 ? 0 : first; at < end; at++) {
        bytes[at] = segment->bytes[at - first];
        has_come[at] = true;
    }
    while (receiver->gap < receiver->bytes.count && has_come[receiver->gap]) receiver->gap++;

    size_t read = shape_records_read(table, bytes, receiver->gap);
    size_t left = receiver->bytes.count - read;
    memmove(bytes, bytes + read, left);
    memmove(has_come, has_come + read, left);
    receiver->bytes.count = receiver->has_come.count = left;
    receiver->gap -= read;
    receiver->offset += (uint32_t)read;
}

void shape_receiver_free(ShapeReceiver *receiver) {
    array_free(&receiver->bytes);
    array_free(&receiver->has_come);
    *receiver = (ShapeReceiver){0};
}
