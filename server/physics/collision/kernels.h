// The hot loops of collision detection. Each is written once, in wide/, for every back end.
#pragma once

#include "server/physics/collision/bounds.h"
#include "server/physics/collision/contact.h"
#include "server/physics/collision/manifold_extra.h"
#include "server/physics/collision/tree.h"
#include "server/physics/rows.h"
#include "server/physics/step.h"

/// s: the time of a sweep that hits nothing.
#define NEVER 1.0f

typedef struct {
    Vec3 normal;     // from the first body to the second, when they meet
    float distance;  // between them then; negative if they began inside each other
    float time;      // s, or NEVER
} CastResult;

ASSERT_ROW(CastResult, normal, distance);

typedef struct CollisionKernels {

    /// Appends the items whose bounds overlap.
    void (*search_tree)(const Tree *tree, const Bounds *bounds, Ids *found);

    /// Writes the next of them, or returns false when there are no more.
    bool (*walk_tree)(const Tree *tree, TreeWalk *walk, uint32_t *item);

    /// Brings the manifolds of up to CHUNK pairs up to date, and returns how many contacts it
    /// wrote.
    size_t (*find_contacts)(const Step *step, PairKind kind, const Body *bodies,
                            Manifold *manifolds, Pair *pairs, size_t count, Contact *contacts);

    /// The same for up to CHUNK touches of general shapes.
    size_t (*adopt_touches)(const Step *step, const Body *bodies, Manifold *manifolds,
                            const Touch *touches, size_t count, Contact *contacts);

    /// Writes the fraction of the step at which each of up to CHUNK pairs gets too deep, or 1.
    void (*find_times_of_impact)(const Step *step, PairKind kind, const Body *bodies,
                                 const Pair *pairs, size_t count, float *times);

    /// Sweeps two bodies at their velocities for one step, until they are within `tolerance`.
    void (*cast)(const Step *step, PairKind kind, const Body two[2], float tolerance,
                 CastResult *result);

    /// Makes each body's move, as far as its `move_fraction`.
    void (*move_bodies)(const Step *step, Body *bodies, const BodyId *ids, size_t count);

    /// Writes bounds around each body's path: its solved move, or else the next step's flight.
    /// `bounds` has room for CHUNK.
    void (*bound_paths)(const Step *step, const Body *bodies, const BodyId *ids, size_t count,
                        bool solved, Bounds *bounds);
} CollisionKernels;
