// Runs of `sim`, taken in turns. A machine's speed drifts, so only ratios within a round count.
#pragma once

#include <stdint.h>

#include "tests/bench/scenes.h"

enum { MAX_ROUNDS = 99 };

typedef enum { MEAN_MS, P99_MS, MAX_MS, PEAK_MB, TOTAL_SECONDS, FIGURE_COUNT } Figure;

typedef struct {
    const char *program, *scene;
    int64_t ticks, threads;
    const char *trace;  // where to write the first and the last state, or NULL

    int rounds;  // so far
    double figures[MAX_ROUNDS][FIGURE_COUNT];
} Entrant;

/// Runs each entrant once, and then again, `rounds` times in all.
bool turns_take(Entrant *entrants, size_t count, int64_t rounds, Error *error);

double turns_median(const Entrant *entrant, Figure figure);

/// The median, over the rounds, of a's figure divided by b's.
double turns_ratio(const Entrant *a, const Entrant *b, Figure figure);
