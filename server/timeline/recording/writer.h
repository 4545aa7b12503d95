// Turns games into the bytes of a recording. docs/recordings.md has the format.
#pragma once

#include "server/game/game.h"
#include "server/timeline/recording/chunk.h"
#include "server/timeline/recording/keyframe.h"

/// What a reader knows of an entity.
typedef struct {
    PoseCode code;
    uint32_t generation;  // 0 for none
} WrittenEntity;

typedef struct {
    JointId id;
    uint64_t tick;
    float force;
} UnwrittenJointEnd;

typedef struct {
    Bytes out;  // whole chunks, for the caller to take and clear

    // Ticks of the recording.
    uint64_t tick, world_start, span_start, keyframe_tick, full_tick;
    uint64_t undone;  // of this world's steps

    uint64_t size;          // of the file, with `out`
    uint64_t world_offset;  // in it, of this world's chunk
    ChunkHead world_head;
    bool is_world_continued;  // from an earlier file

    Bytes commands;  // of the open span
    Bytes body;      // scratch

    ARRAY(WrittenEntity) written;         // by id
    ARRAY(uint64_t) dirty;                // a bit for each id that may differ from what was written
    ARRAY(UnwrittenJointEnd) joint_ends;  // since the last keyframe
    EntityStates moved;                   // scratch
    size_t full_bytes, move_bytes;        // of the last full keyframe, and of those since
} RecordingWriter;

/// How a file begins that takes up a world from the last: with `head`, and then the scene, which
/// may be large, and so is left for the caller to copy from that file.
typedef struct {
    Bytes head;
    uint64_t scene_offset;
    size_t scene_size;
} RecordingOpening;

/// `unix_seconds` is when the recording begins.
RecordingWriter recording_begin(uint64_t unix_seconds);

/// `game` was just made from `scene`, and has not stepped.
void recording_begin_world(RecordingWriter *writer, const SceneText *scene, const Game *game);

/// Call after each game_step, with the commands that it was given. Once a second it ends the span.
void recording_add_tick(RecordingWriter *writer, Game *game, const GameCommands *commands);

/// Puts every tick so far into `out`, with the game's poses and hash. When the game is gone, pass
/// NULL: those ticks will replay unchecked, and another world must begin before the next.
void recording_end_span(RecordingWriter *writer, Game *game);

/// The game has been taken back by `ticks` from its last recorded step, whose span has been ended,
/// and goes on from there. It has been given no command since.
void recording_go_back(RecordingWriter *writer, const Game *game, uint64_t ticks);

/// Marks the recording as whole.
void recording_end(RecordingWriter *writer);

/// After recording_end, once `out` has been taken: begins a file that needs no other, with the game
/// as its last recorded step left it. The file is the opening, whose head the caller frees, and
/// then `out`.
RecordingOpening recording_continue(RecordingWriter *writer, const Game *game,
                                    uint64_t unix_seconds);

void recording_writer_free(RecordingWriter *writer);
