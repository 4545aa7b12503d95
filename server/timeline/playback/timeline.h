// What one pass over a recording learns: where its worlds begin, where they go back, and its end.
// Ticks are the recording's. Each stands for the state after all that happened at it.
#pragma once

#include "server/timeline/recording/reader.h"

/// It begins with a world, or with a rewind within one.
typedef struct {
    uint64_t tick;
    size_t world;     // the place of its world's start among the segments
    uint64_t undone;  // of the world's steps, from here on
    uint64_t reach;   // the fewest steps that any later rewind leaves it; UINT64_MAX for none

    uint64_t offset, worlds_before;  // of a world's start
} Segment;

typedef struct {
    uint64_t tick;
    WorldSettings world_settings;
} WorldSettingsChange;

typedef struct {
    ARRAY(Segment) segments;  // at least one
    ARRAY(WorldSettingsChange)
    world_settings;  // of a first world that is continued, whose commands nobody applies
    uint64_t last_tick;
    bool is_complete;
} Timeline;

/// Takes a reader that was just opened to the end. Free the timeline whether this fails or not.
bool timeline_read(Timeline *timeline, RecordingReader *reader, Error *error);
void timeline_free(Timeline *timeline);

/// The last that is not after `tick`.
const Segment *timeline_segment_at(const Timeline *timeline, uint64_t tick);

/// Those of a continued world at that tick.
const WorldSettings *timeline_world_settings_at(const Timeline *timeline, uint64_t tick);

/// Puts the reader where the next chunk begins the world of that segment.
void timeline_find_world(const Timeline *timeline, const Segment *segment, RecordingReader *reader);
