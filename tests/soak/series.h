// A row of CSV for each simulated second, to plot.
#pragma once

#include <stdio.h>

#include "tests/soak/soak.h"

/// All zeroes writes nothing.
typedef struct {
    FILE *file;
    const char *path;
    double worst_gain;  // J: the greatest of any step since the last row
    uint32_t steps;     // since then
} Series;

/// Refuses a file that holds anything but an earlier series. A failure is bad input.
bool series_open(Series *series, const char *path, Error *error);

/// Call it after each tick.
bool series_tick(Series *series, const Soak *soak, Error *error);

/// Adds all that another series wrote to `rows`, which may be NULL.
bool series_append(Series *series, FILE *rows, Error *error);

bool series_close(Series *series, Error *error);
