// The time and memory that a program takes.
#pragma once

#include <stdio.h>

#include "common/base/error.h"

typedef struct {
    double seconds;  // from start to exit
    double peak_mb;  // resident memory, in millions of bytes
} Cost;

/// Runs a program to its end, with its standard output in `out`. It fails unless the status is 0.
bool cost_measure(const char *const *arguments, FILE *out, Cost *cost, Error *error);
