// Finds the pairs of bodies that may touch.
//
// Each body has loose bounds around its next step's path, which change only when it outgrows them.
// A pair exists exactly while its bodies' bounds overlap. So a pair is new if the present bounds
// overlap and those of the last search did not, and no table of pairs is needed.
#pragma once

#include "server/physics/body.h"
#include "server/physics/tree.h"

typedef struct {
    alignas(64) Ids found;  // by one search
    uint64_t refused;
    Ids new_pairs;  // two bodies each
} PairSearch;

/// One chunk's part of a thread's new pairs.
typedef struct {
    int thread;
    size_t first, end;
} PairRun;

typedef struct {
    Tree tree;
    ARRAY(Bounds) searched;  // each body's bounds at the last search
    Ids changed;             // the bodies whose bounds have changed since
    PairSearch searches[TP_MAX_THREADS];
    ARRAY(PairRun) runs;
} BroadPhase;

void broad_phase_free(BroadPhase *broad_phase);

void broad_phase_add(tp_world *world, BodyId id);
void broad_phase_remove(tp_world *world, BodyId id);

/// Whether `path`, the bounds of a body's next step, calls for new loose bounds; if so, makes them
/// from it. Reads only, so threads may call it together.
bool broad_phase_outgrown(const tp_world *world, BodyId id, Bounds *path);

/// The tree is refitted by broad_phase_find_pairs, or by the caller.
void broad_phase_set_bounds(tp_world *world, BodyId id, Bounds bounds);

/// Renews the bounds of a body whose velocity was changed between steps.
void broad_phase_follow(tp_world *world, BodyId id);

void broad_phase_find_pairs(tp_world *world);

/// Whether a pair's bodies still have overlapping bounds.
bool broad_phase_overlap(const tp_world *world, BodyId a, BodyId b);

/// To be called once every pair of a BODY_NEW_BOUNDS body has been checked, or when bounds have
/// only grown.
void broad_phase_forget_changes(tp_world *world);
