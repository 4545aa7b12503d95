// Reads a recording a chunk at a time, and checks each one's sums and its place in the order.
#pragma once

#include "common/protocol/lab.h"
#include "server/timeline/recording/chunk.h"

/// Where the bytes come from. Reads follow one another, unless someone seeks.
typedef struct {
    /// Returns how many bytes it got, which is fewer than `size` only at the end.
    size_t (*read)(void *context, uint64_t offset, uint8_t *out, size_t size);
    void *context;
} RecordingSource;

typedef struct {
    SceneText scene;
    ARRAY(Vec3)
    centres;         // of mass, in the bodies' own axes; by id, up to the last that is not zero
    uint64_t start;  // the recording's tick when it began
    uint64_t first_tick;  // the game's
    uint32_t body_count;
    int iterations;
    uint64_t undone;  // of its steps so far, by CHUNK_BACK

    // The file begins in the middle of it. Stepping it again would need the physics' hidden state,
    // so only its keyframes can be played.
    bool is_continued;
    uint64_t steps_before;         // `start`
    WorldSettings world_settings;  // at `start`, or at the last CHUNK_BACK
} RecordedWorld;

/// The game's tick at a tick of the recording that is not before the world's last CHUNK_BACK.
static inline uint64_t recorded_game_tick(const RecordedWorld *world, uint64_t tick) {
    return world->first_tick + world->steps_before + (tick - world->start - world->undone);
}

/// The last CHUNK_WORLD or CHUNK_BACK, as a span of no ticks, or the last CHUNK_TICKS.
typedef struct {
    uint64_t start, end;  // ticks of the recording
    bool has_hash;
    uint64_t hash;  // at `end`
} RecordedSpan;

typedef struct {
    RecordingSource source;
    uint64_t simulation;  // the SIMULATION_VERSION that wrote it
    uint64_t unix_seconds;
    char release[32];  // of Topple; safe for a terminal
    bool begins_mid_world;
    uint64_t first_steps;  // that this world had run by then
    WorldSettings first_world_settings;

    uint64_t world_count;  // so far
    RecordedWorld world;
    RecordedSpan span;
    bool is_complete;  // once it has ended: whether its writer finished it

    // The chunk that was read last.
    uint64_t offset, next_offset;
    ChunkHead head;
    Cursor rest;           // of its body: a span's commands, or a keyframe's entries
    uint64_t moves_start;  // for CHUNK_MOVES, the tick of the poses that it changes
    uint32_t last_type;
    uint64_t last_tick;
    Bytes body;
} RecordingReader;

/// The outcome of one move through a recording, by the replayer or by the keyframe player.
typedef enum {
    REPLAY_NEW_WORLD,  // at its first tick, or at the place that was sought
    REPLAY_TICK,       // one tick later in the same world
    REPLAY_ENDED,
    REPLAY_DIFFERS,   // a hash is not the recorded one; the error says where
    REPLAY_BAD_FILE,  // the error says where and why
    // The lab took the world back. The game's tick falls, and the recording's stays.
    REPLAY_REWINDING,  // one step of the work, which only the replayer has; nothing has changed
    REPLAY_REWOUND,    // anything may have changed
} ReplayResult;

/// Reads as far as the versions. Close the reader whether this fails or not.
bool recording_open(RecordingReader *reader, RecordingSource source, Error *error);
void recording_close(RecordingReader *reader);

/// Reads the next chunk of a known type, and sets `head.type` to CHUNK_DONE at the end, be that a
/// proper one or not. An error names the place.
bool recording_next(RecordingReader *reader, Error *error);

/// On a reader that was just opened or returned to a world: reads the world that has `tick` of the
/// recording, so that the next chunk is the last full keyframe up to that tick. It reads only the
/// heads on the way.
bool recording_seek_keyframe(RecordingReader *reader, uint64_t tick, Error *error);

/// The same, but it stops at the start of that world.
bool recording_seek_world(RecordingReader *reader, uint64_t tick, Error *error);

/// These two return to where the reader has been. The first is to the chunk that begins a world,
/// and the second to the end of a span in the world that it is reading.
void recording_return_to_world(RecordingReader *reader, uint64_t offset, uint64_t tick,
                               uint64_t worlds_before);
void recording_return_to_span(RecordingReader *reader, uint64_t offset, uint64_t tick,
                              uint64_t undone);

/// Puts the place of the last chunk before the cause that `error` has, and returns false.
bool recording_locate_error(const RecordingReader *reader, Error *error);
