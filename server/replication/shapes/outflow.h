// The stream of shapes to one client: which pieces are in it, and which of its bytes have yet to be
// sent or to arrive. Each world has its own, without the pieces that the client has kept.
#pragma once

#include "common/protocol/messages.h"
#include "server/replication/shapes/catalogue.h"

typedef struct {
    uint32_t piece;
    uint32_t end;  // in the stream
} QueuedPiece;

/// Bytes that were sent in one update, and are not known to have arrived.
typedef struct {
    uint32_t offset, size;
    bool is_lost;
} SentSegment;

/// All zeroes is that of a client that has nothing.
typedef struct {
    ARRAY(bool) has_piece;  // by the catalogue's: it is in this stream, or was kept
    uint32_t owed_count;    // of the pieces that are neither
    ARRAY(QueuedPiece) queue;
    uint32_t sent_end;
    ARRAY(SentSegment) segments;  // they rise by offset
} ShapeOutflow;

/// For each world, once the catalogue is that world's.
void shape_outflow_begin(ShapeOutflow *outflow, const ShapeCatalogue *catalogue);
void shape_outflow_free(ShapeOutflow *outflow);

/// Appends a piece that is owed, after any that it needs.
void shape_outflow_queue(ShapeOutflow *outflow, const ShapeCatalogue *catalogue, uint32_t piece);

/// The bytes that are queued and have never been sent.
uint32_t shape_outflow_unsent(const ShapeOutflow *outflow);

/// Gives what to send next: lost bytes, or else new ones, or none.
void shape_outflow_offer(const ShapeOutflow *outflow, const ShapeCatalogue *catalogue,
                         ShapeSegment *segment);

/// `segment` is what was offered, or the start of that.
void shape_outflow_note_sent(ShapeOutflow *outflow, const ShapeSegment *segment);

/// For each segment that was sent, by its offset.
void shape_outflow_resolve(ShapeOutflow *outflow, uint32_t offset, bool has_arrived);
