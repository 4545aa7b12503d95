// One small world that meets every part of the step, so that its hash stands for them all.
#pragma once

#include <topple/physics.h>

typedef struct {
    uint64_t hash;  // of the state and the events of every step, and of the answers to queries
    size_t fell_asleep, woke, lost, contact_events;
} ReferenceRun;

/// The back end must be available.
ReferenceRun reference_world_run(tp_simd simd, int threads);
