// The ledger and the network's history as rows of points, ready to be plotted.
#pragma once

#include "client/session/link_history.h"
#include "common/protocol/readings.h"

enum { TICKS_PER_POINT = 5, CURVE_POINTS = LEDGER_TICKS / TICKS_PER_POINT };

typedef struct {
    int count;
    float points[CURVE_POINTS];  // oldest first; NAN where nothing is known
    float latest;
    float most;  // of the points, and at least 0
} Curve;

typedef struct {
    bool is_empty;
    // The points of the last two are counted from the lowest potential energy in the plot, so that
    // the height of a whole castle does not flatten them. Their `latest` is as it was reported.
    Curve kinetic, potential, total;
    Curve springs;   // part of the total
    Curve power;     // W of motors, kinematic bodies and torques; the most of its ticks
    bool has_power;  // at any tick
    Curve momentum, angular_momentum;  // their sizes
    Curve overlap, step_time;          // each point is the worst of its ticks
    bool has_shot[CURVE_POINTS], is_unexplained[CURVE_POINTS];
    float unexplained;  // J that steps gained beyond their allowances, in all
} LedgerCurves;

typedef struct {
    Curve down, up;  // bit/s
    Curve loss, round_trip, view_delay;
    float cap;  // bit/s; 0 when it is not known
} NetworkCurves;

/// The entries are oldest first. A world's first seconds fill the plot from the left.
void curves_of_ledger(LedgerCurves *curves, const LedgerEntry *entries, size_t count);

void curves_of_network(NetworkCurves *curves, const LinkHistory *history);
