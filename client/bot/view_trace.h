// What a player sees, as JSON Lines.
#pragma once

#include <stdio.h>

#include "client/session/session.h"
#include "common/base/error.h"

/// All zeroes is a trace that is off, on which every call does nothing and succeeds.
typedef struct {
    FILE *file;
    const char *path;
    int64_t every;          // ticks between lines
    uint32_t world_number;  // of the last line
    int64_t next_tick;
} ViewTrace;

/// A NULL `path` leaves the trace off. The trace borrows `path`.
bool view_trace_open(ViewTrace *trace, const char *path, int64_t every, Error *error);

/// Writes a line for each multiple of `every` that the session's view has passed.
bool view_trace_update(ViewTrace *trace, ClientSession *session, Nanoseconds now, Error *error);

bool view_trace_close(ViewTrace *trace, Error *error);
