// The hot loops. Each is written once, in wide/ and collide/, and compiled for every back end.
#pragma once

#include "server/physics/batch.h"
#include "server/physics/bounds.h"
#include "server/physics/contact.h"
#include "server/physics/tree.h"

enum {
    MAX_LANES = 16,
    CHUNK = 256,  // the most pairs or bodies in one call; a multiple of every width
};

/// s: the time of a sweep that hits nothing.
#define NEVER 1.0f

/// The share of the thinner body's thickness by which the backstop lets two overlap.
#define BACKSTOP_DEPTH 0.5f

typedef struct {
    Vec3 normal;     // from the first body to the second, when they meet
    float distance;  // between them then; negative if they began inside each other
    float time;      // s, or NEVER
} Probe;

/// Works on the bodies or the bundles from `first` to before `end`. For bodies, both are multiples
/// of MAX_LANES.
typedef void BatchKernel(const Batch *batch, size_t first, size_t end);

typedef struct Kernels {
    size_t lanes;
    size_t bundle_size;  // bytes

    /// Appends the items whose bounds overlap.
    void (*search_tree)(const Tree *tree, const Bounds *bounds, Ids *found);

    /// Brings the manifolds of up to CHUNK pairs up to date, and returns how many contacts it
    /// wrote.
    size_t (*find_contacts)(PairKind kind, const Body *bodies, Manifold *manifolds, Pair *pairs,
                            size_t count, Contact *contacts);

    /// Writes the fraction of the step at which each of up to CHUNK pairs gets too deep, or 1.
    void (*find_stops)(PairKind kind, const Body *bodies, const Pair *pairs, size_t count,
                       float *stops);

    /// Sweeps two bodies at their velocities for one step, until they are within `tolerance`.
    void (*probe)(PairKind kind, const Body two[2], float tolerance, Probe *probe);

    BatchKernel *load_bodies, *clear_boost, *kick, *drift, *store_bodies;
    BatchKernel *prepare, *reload_gaps, *warm_start, *solve, *relax, *store_forces;

    /// Makes each body's allowed move.
    void (*move_bodies)(Body *bodies, const BodyId *ids, size_t count);

    /// Writes bounds around each body's path: its solved move, or else the next step's flight.
    /// `bounds` has room for CHUNK.
    void (*bound_paths)(const Body *bodies, const BodyId *ids, size_t count, bool solved,
                        Bounds *bounds);
} Kernels;

/// NULL for a back end that this build or this CPU lacks.
const Kernels *kernels_for(tp_simd simd);

tp_simd widest_simd(void);
