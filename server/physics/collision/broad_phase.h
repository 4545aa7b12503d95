// Finds the pairs of bodies that may touch.
//
// Each body has loose bounds around its next step's path, which change only when it outgrows them.
// A pair that may collide exists exactly while its bodies' bounds overlap. So a pair is new if the
// present bounds overlap and those of the last search did not, and no table of pairs is needed.
#pragma once

#include "server/physics/collision/pairs.h"
#include "server/physics/collision/tree.h"
#include "server/physics/dynamics/bodies.h"
#include "server/physics/dynamics/pair_set.h"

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
    PairSearch searches[TP_MAX_THREADS];
    Tree tree;
    ARRAY(Bounds) searched;  // each body's bounds at the last search
    Ids changed;             // the bodies whose bounds have changed since
    bool has_revisits;       // whether any of those is BODY_REVISITED
    PairSet kept;            // during a search, the pairs that such bodies have already
    ARRAY(PairRun) runs;
} BroadPhase;

void broad_phase_free(BroadPhase *broad_phase);

void broad_phase_add(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id);
void broad_phase_remove(BroadPhase *broad_phase, Bodies *bodies, BodyId id);

/// Whether `path`, the bounds of a body's next step, calls for new loose bounds; if so, makes them
/// from it. Reads only, so threads may call it together.
bool broad_phase_outgrown(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                          BodyId id, Bounds *path);

/// The tree is refitted by broad_phase_find_pairs, or by the caller.
void broad_phase_set_bounds(BroadPhase *broad_phase, Bodies *bodies, BodyId id, Bounds bounds);

/// Renews the bounds of a body whose velocity was changed between steps.
void broad_phase_follow(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id);

/// Gives a body that was put somewhere else the bounds that a new one would have.
void broad_phase_place(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id);

/// Has the next search look at the body's pairs again, since bodies_may_collide has new answers for
/// it, or it has been placed. Wakes it and what it touches. Call it between steps, or after a
/// step's last search.
void broad_phase_revisit(BroadPhase *broad_phase, Bodies *bodies, Pairs *pairs, BodyId id);

void broad_phase_find_pairs(BroadPhase *broad_phase, const Step *step, Bodies *bodies,
                            Pairs *pairs);

/// Whether a pair's bodies still have overlapping bounds.
bool broad_phase_overlap(const BroadPhase *broad_phase, BodyId a, BodyId b);

/// To be called once every pair of a BODY_NEW_BOUNDS body has been checked, or when bounds have
/// only grown.
void broad_phase_forget_changes(BroadPhase *broad_phase, Bodies *bodies);
