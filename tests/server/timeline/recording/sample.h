// One small game with something of everything, and its recording. format1.topple is of this game.
#pragma once

#include "server/timeline/recording/reader.h"
#include "server/timeline/recording/writer.h"

enum { SAMPLE_TICKS = 400, SAMPLE_BODIES = 7, SAMPLE_SHOTS = 5 };

/// Ids of its bodies.
enum { SAMPLE_PILLAR, SAMPLE_BALL, SAMPLE_RUNAWAY };

extern const SceneText SAMPLE_SCENE;

Game sample_game(GameOptions options);

/// Steps it, with what its players do at that tick. `writer` may be NULL.
void sample_step(Game *game, RecordingWriter *writer);

/// Adds a world of so many ticks, and returns its last hash.
uint64_t sample_add_world(RecordingWriter *writer, GameOptions options, int ticks);

/// Ends the recording, frees the writer, and gives the bytes to the caller.
Bytes sample_finish(RecordingWriter *writer);

/// Ends the file and gives it to the caller. The writer then holds the start of the next, whole.
Bytes sample_continue(RecordingWriter *writer, Game *game);

/// A whole recording of one world.
Bytes sample_recording(int ticks);

/// One that begins after `ticks_before` of a world, and has `ticks` more of it and then a new
/// world.
Bytes sample_continued_recording(int ticks_before, int ticks, int new_ticks);

/// Of another world, with three joints: the first breaks at SAMPLE_BREAK_TICK, the second is
/// removed with its body at tick 30, and the last holds. joints.topple has 120 ticks of it.
Bytes sample_jointed_recording(int ticks);

enum { SAMPLE_BREAK_TICK = 20 };

/// The offset of the chunk number `index` of that type, or 0.
size_t sample_find_chunk(const Bytes *file, uint32_t type, int index);

/// Gives each chunk the checks that fit it, as far as their sizes lead.
void sample_repair_checks(Bytes *file);

/// Borrows `bytes`.
RecordingSource recording_source_of(const Bytes *bytes);

typedef struct {
    ReplayResult result;
    uint64_t ticks, worlds, rewinds, game_tick, hash;
    bool is_complete;
    Error error;
} ReplayOutcome;

bool replay_goes_on(ReplayResult result);
ReplayOutcome sample_replay(const Bytes *file, GameOptions options, bool ignores_hashes);
