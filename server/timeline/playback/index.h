// What one pass over a recording learns: where its worlds begin, where they go back, and its end.
// Ticks are the recording's. Each stands for the state after all that happened at it.
#pragma once

#include "server/timeline/recording/reader.h"

/// A stretch of ticks. It begins with a world, or with a rewind within one.
typedef struct {
    uint64_t tick;
    size_t world;              // the place of its world's start among the segments
    uint64_t undone;           // of the world's steps, from here on
    uint64_t earliest_rewind;  // the step that a later rewind returns to; UINT64_MAX for none

    uint64_t offset, worlds_before;  // of a world's start
} RecordingSegment;

typedef struct {
    uint64_t tick;
    WorldSettings world_settings;
} WorldSettingsChange;

typedef struct {
    ARRAY(RecordingSegment) segments;  // at least one
    // Of a first world that began before the file, whose commands nobody applies.
    ARRAY(WorldSettingsChange) world_settings;
    uint64_t last_tick;
    bool is_complete;
} RecordingIndex;

/// Takes a reader that was just opened to the end. Free the index whether this fails or not.
bool recording_index_read(RecordingIndex *index, RecordingReader *reader, Error *error);
void recording_index_free(RecordingIndex *index);

/// The last that is not after `tick`.
const RecordingSegment *recording_index_segment_at(const RecordingIndex *index, uint64_t tick);

/// Those of a continued world at that tick.
const WorldSettings *recording_index_world_settings_at(const RecordingIndex *index, uint64_t tick);
