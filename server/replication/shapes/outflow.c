#include "server/replication/shapes/outflow.h"

#include <string.h>

/// The client has every byte before this.
static uint32_t arrived_end(const ShapeOutflow *outflow) {
    return outflow->segments.count > 0 ? outflow->segments.items[0].offset : outflow->sent_end;
}

void shape_outflow_begin(ShapeOutflow *outflow, const ShapeCatalogue *catalogue) {
    for (size_t i = 0; i < outflow->queue.count; i++)
        if (outflow->queue.items[i].end > arrived_end(outflow))
            outflow->has_piece.items[outflow->queue.items[i].piece] = false;
    array_clear(&outflow->queue);
    array_clear(&outflow->segments);
    outflow->sent_end = outflow->owed_count = 0;

    uint32_t kept = shape_catalogue_first_piece(catalogue, catalogue->kept_count);
    if (kept < outflow->has_piece.count) outflow->has_piece.count = kept;
    array_resize(&outflow->has_piece, catalogue->pieces.count);
    for (size_t i = 0; i < catalogue->pieces.count; i++)
        outflow->owed_count += !outflow->has_piece.items[i];
}

void shape_outflow_free(ShapeOutflow *outflow) {
    array_free(&outflow->has_piece);
    array_free(&outflow->queue);
    array_free(&outflow->segments);
}

// ---- Pieces ----

static uint32_t queue_end(const ShapeOutflow *outflow) {
    return outflow->queue.count > 0 ? outflow->queue.items[outflow->queue.count - 1].end : 0;
}

static void append(ShapeOutflow *outflow, const ShapeCatalogue *catalogue, uint32_t piece) {
    if (outflow->has_piece.items[piece]) return;
    outflow->has_piece.items[piece] = true;
    outflow->owed_count--;
    uint32_t end = queue_end(outflow) + catalogue->pieces.items[piece].bytes_end
                   - shape_catalogue_first_byte(catalogue, piece);
    array_push(&outflow->queue, (QueuedPiece){piece, end});
}

void shape_outflow_queue(ShapeOutflow *outflow, const ShapeCatalogue *catalogue, uint32_t piece) {
    for (uint32_t i = shape_catalogue_first_need(catalogue, piece);
         i < catalogue->pieces.items[piece].needs_end; i++)
        append(outflow, catalogue, catalogue->needs.items[i]);
    append(outflow, catalogue, piece);
}

uint32_t shape_outflow_unsent(const ShapeOutflow *outflow) {
    return queue_end(outflow) - outflow->sent_end;
}

// ---- Bytes ----

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void copy_bytes(const ShapeOutflow *outflow, const ShapeCatalogue *catalogue,
                       ShapeSegment *segment) {
    size_t next = outflow->queue.count - 1;
    while (next > 0 && outflow->queue.items[next - 1].end > segment->offset) next--;
    for (uint32_t done = 0; done < segment->size; next++) {
        const QueuedPiece *queued = &outflow->queue.items[next];
        uint32_t left = queued->end - (segment->offset + done);
        uint32_t size = least(left, segment->size - done);
        memcpy(segment->bytes + done,
               catalogue->bytes.items + catalogue->pieces.items[queued->piece].bytes_end - left,
               size);
        done += size;
    }
}

void shape_outflow_offer(const ShapeOutflow *outflow, const ShapeCatalogue *catalogue,
                         ShapeSegment *segment) {
    // The client's window starts with the record in which its first gap is.
    uint32_t window_end = arrived_end(outflow) + SHAPE_WINDOW_BYTES - MAX_SHAPE_RECORD_BYTES;
    segment->offset = outflow->sent_end;
    segment->size =
        least(least(queue_end(outflow), window_end) - outflow->sent_end, sizeof segment->bytes);
    for (size_t i = outflow->segments.count; i-- > 0;) {
        const SentSegment *sent = &outflow->segments.items[i];
        if (!sent->is_lost) continue;
        segment->offset = sent->offset;
        segment->size = sent->size;
    }
    if (segment->size > 0) copy_bytes(outflow, catalogue, segment);
}

static size_t find_segment(const ShapeOutflow *outflow, uint32_t offset) {
    size_t place = 0;
    while (outflow->segments.items[place].offset != offset) place++;
    return place;
}

void shape_outflow_note_sent(ShapeOutflow *outflow, const ShapeSegment *segment) {
    SentSegment sent = {segment->offset, segment->size, false};
    if (sent.offset == outflow->sent_end) {
        outflow->sent_end += sent.size;
        array_push(&outflow->segments, sent);
        return;
    }
    size_t place = find_segment(outflow, sent.offset);
    uint32_t rest = outflow->segments.items[place].size - sent.size;
    outflow->segments.items[place] = sent;
    if (rest == 0) return;
    array_resize(&outflow->segments, outflow->segments.count + 1);
    SentSegment *next = &outflow->segments.items[place + 1];
    memmove(next + 1, next, (outflow->segments.count - place - 2) * sizeof *next);
    *next = (SentSegment){sent.offset + sent.size, rest, true};
}

void shape_outflow_resolve(ShapeOutflow *outflow, uint32_t offset, bool has_arrived) {
    size_t place = find_segment(outflow, offset);
    SentSegment *sent = &outflow->segments.items[place];
    sent->is_lost = true;
    if (has_arrived) memmove(sent, sent + 1, (--outflow->segments.count - place) * sizeof *sent);
}
