// The parts of the benchmark. Each prints its rows on standard output.
#pragma once

#include <stdint.h>

#include "tests/bench/scenes.h"

enum { MAX_PEERS = 4 };

typedef struct {
    const char *server;
    const char *peers[MAX_PEERS];
    size_t peer_count;
    const char *folder;  // for scenes and traces
    int64_t rounds, ticks, threads;
} Bench;

/// Topple and its peers, on one scene.
void versus_print_heading(void);
bool versus_measure(const Bench *bench, BenchScene scene, Error *error);

/// Topple against itself.
void scaling_print_heading(void);
bool scaling_measure_threads(const Bench *bench, Error *error);
bool scaling_measure_busy_core(const Bench *bench, Error *error);
bool scaling_measure_size(const Bench *bench, Error *error);
bool scaling_measure_mortar(const Bench *bench, Error *error);
bool scaling_measure_sleep(const Bench *bench, Error *error);
