// The state of the world as JSON Lines or CSV, one line for each traced tick.
#pragma once

#include <stdio.h>

#include "server/game/game.h"
#include "server/host/output/chosen_bodies.h"
#include "server/timeline/recording/keyframe_player.h"

/// All zeroes is a trace that is off, on which every call does nothing and succeeds.
typedef struct {
    FILE *file;
    const char *path;
    uint64_t every;           // ticks between lines
    bool with_time;           // whether lines carry the Unix time
    const ChosenBodies *csv;  // set it before the first line for CSV, which needs a game
    bool has_lines;
    uint64_t last_tick;  // of the last line
} Trace;

/// Set one of the two.
typedef struct {
    const Game *game;
    const KeyframePlayer *player;
} TraceSource;

/// A NULL `path` leaves the trace off. The trace borrows `path`. A failure is bad input.
bool trace_open(Trace *trace, const char *path, uint64_t every, bool with_time, Error *error);

/// Call before the first step and after each. It writes the first line, and then one when it is
/// due. After a failure the trace is off.
bool trace_tick(Trace *trace, TraceSource source, Error *error);

/// Writes the last tick, unless it has its line, and closes the file.
bool trace_finish(Trace *trace, TraceSource source, Error *error);

/// Closes the file as it is, if it is still open.
void trace_abandon(Trace *trace);
