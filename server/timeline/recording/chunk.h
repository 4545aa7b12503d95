// A recording is a signature and then chunks, each with this head:
//
//     0       4       8               16            20           24
//     | type  | size  | tick          | body check  | head check | body ...
//
// The head has its own check, so that a damaged size is not taken for a file that was cut short,
// and so that a reader can seek by the heads alone.
#pragma once

#include "common/protocol/recording_signature.h"
#include "server/scene/scene.h"
#include "server/timeline/recording/bytes.h"

/// A file that begins in the middle of a world has the second. Any other keeps the first, which
/// every release reads.
#define RECORDING_FORMAT_FRESH 1
#define RECORDING_FORMAT 2

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_HEAD_BYTES = 24,
    CHUNK_MAX_BYTES = SCENE_MAX_BYTES + (1 << 20),  // of a body
    MAX_SPAN_TICKS = 60,                            // in one CHUNK_TICKS
};

#define CHUNK_TYPE(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum {
    CHUNK_HEAD = CHUNK_TYPE('H', 'E', 'A', 'D'),   // the versions
    CHUNK_WORLD = CHUNK_TYPE('W', 'R', 'L', 'D'),  // a scene, and how to step it
    CHUNK_TICKS = CHUNK_TYPE('T', 'I', 'C', 'K'),  // a span of ticks: its commands and its hash
    CHUNK_FULL = CHUNK_TYPE('F', 'U', 'L', 'L'),   // a keyframe of every pose
    CHUNK_MOVES = CHUNK_TYPE('M', 'O', 'V', 'E'),  // a keyframe of the poses that changed
    CHUNK_BACK = CHUNK_TYPE('B', 'A', 'C', 'K'),   // the world returns to an earlier tick
    CHUNK_DONE = CHUNK_TYPE('D', 'O', 'N', 'E'),
};

/// A reader may skip a chunk that it does not know, if its type begins in lower case.
static inline bool chunk_is_optional(uint32_t type) {
    return (type & 0xff) >= 'a' && (type & 0xff) <= 'z';
}

typedef struct {
    uint32_t type, size;
    uint64_t tick;  // of the recording: how many steps had run, in all of its worlds
    uint32_t body_check;
} ChunkHead;

void chunk_put_head(Bytes *out, const ChunkHead *head);
void chunk_put(Bytes *out, uint32_t type, uint64_t tick, const uint8_t *body, size_t size);

/// Returns false when the head is damaged.
bool chunk_read_head(const uint8_t bytes[CHUNK_HEAD_BYTES], ChunkHead *head);

uint32_t chunk_check(const uint8_t *bytes, size_t size);
