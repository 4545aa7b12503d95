// How well a run ended, so that speed is not bought with a worse simulation.
#pragma once

#include "tests/bench/scenes.h"

typedef struct {
    const char *name;
    double value;
    double factor;  // how many times a peer's value is still as good: below 1 where more is better
    double floor;   // where less is better, values up to this are all as good
} Measure;

typedef struct {
    Measure measures[2];
    int count;
} EndState;

/// Compares the first line of a scene's trace with the last. `path` is the scene's file.
bool end_state_read(EndState *state, BenchScene scene, const char *path, const char *trace,
                    Error *error);

bool measure_is_worse(Measure ours, Measure peer);
