// What one pass over a recording learns: where its worlds begin, where they go back, and its end.
// Ticks are the recording's. Each stands for the state after all that happened at it.
#pragma once

#include "server/recording/reader.h"

/// The start of a world, or a rewind within one.
typedef struct {
    uint64_t tick;
    size_t world;     // the place of its world's start among the splices
    uint64_t undone;  // of the world's steps, from here on
    uint64_t reach;   // the fewest steps that any later rewind leaves it; UINT64_MAX for none

    uint64_t offset, worlds_before;  // of a world's start
} Splice;

typedef struct {
    ARRAY(Splice) splices;  // at least one
    uint64_t last_tick;
    bool is_complete;
} Programme;

/// Takes a reader that was just opened to the end. Free the programme whether this fails or not.
bool programme_read(Programme *programme, RecordingReader *reader, Error *error);
void programme_free(Programme *programme);

/// The last that is not after `tick`.
const Splice *programme_splice_at(const Programme *programme, uint64_t tick);

/// Puts the reader where the next chunk begins the world of that splice.
void programme_find_world(const Programme *programme, const Splice *splice,
                          RecordingReader *reader);
