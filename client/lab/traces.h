// The ledger and the link's history as rows of points, ready to be plotted.
#pragma once

#include "client/session/link_history.h"
#include "common/protocol/readings.h"

enum { TICKS_PER_POINT = 5, TRACE_POINTS = LEDGER_TICKS / TICKS_PER_POINT };

typedef struct {
    int count;
    float points[TRACE_POINTS];  // oldest first; NAN where nothing is known
    float latest;
    float most;  // of the points, and at least 0
} Trace;

typedef struct {
    bool is_empty;
    // The points of the last two are counted from the lowest potential energy in the plot, so that
    // the height of a whole castle does not flatten them. Their `latest` is as it was reported.
    Trace kinetic, potential, total;
    Trace momentum, angular_momentum;  // their sizes
    Trace overlap, step_time;          // each point is the worst of its ticks
    bool has_shot[TRACE_POINTS], is_unexplained[TRACE_POINTS];
    float unexplained;  // J that steps gained beyond their allowances, in all
} LedgerTraces;

typedef struct {
    Trace down, up;  // bit/s
    Trace loss, round_trip, view_delay;
    float cap;  // bit/s; 0 when it is not known
} LinkTraces;

/// The entries are oldest first. A world's first seconds fill the plot from the left.
void traces_of_ledger(LedgerTraces *traces, const LedgerEntry *entries, size_t count);

void traces_of_link(LinkTraces *traces, const LinkHistory *history);
