// A few islands, copied out of the world into arrays that are small enough to stay in the cache
// through all of their substeps.
#pragma once

#include "server/physics/collision/contact.h"
#include "server/physics/rows.h"
#include "server/physics/solver/islands.h"

/// The row of a static body.
#define NO_ROW UINT32_MAX

/// An edge of the constraint graph: a contact between two of a batch's rows.
typedef struct {
    const Contact *contact;
    uint32_t row_a, row_b;
    Island *island;
    uint32_t bundle;   // that holds it
    float push_speed;  // m/s: the fastest that an overlap is undone
} Edge;

/// A spatial vector: a linear and an angular part, as two rows of four floats.
typedef struct {
    Vec3 linear;
    float unused_linear;
    Vec3 angular;
    float unused_angular;
} Spatial;

ASSERT_ROW(Spatial, linear, unused_linear);
ASSERT_ROW(Spatial, angular, unused_angular);
static_assert(sizeof(Spatial) == 8 * sizeof(float), "an array of them is read as floats");

/// In world axes.
typedef struct {
    float mass, xx, xy, xz;
    float yy, yz, zz;
    float radius;  // m by which its shape is rounded
} InverseMass;

ASSERT_IN_ROW(InverseMass, mass, xx, 1);
ASSERT_IN_ROW(InverseMass, mass, xy, 2);
ASSERT_IN_ROW(InverseMass, mass, xz, 3);
ASSERT_IN_ROW(InverseMass, yy, yz, 1);
ASSERT_IN_ROW(InverseMass, yy, zz, 2);
ASSERT_IN_ROW(InverseMass, yy, radius, 3);

typedef struct Batch {
    /// The back end's kernel, for bundles whose manifolds' gaps have been changed.
    void (*reload_gaps)(const struct Batch *batch, size_t first, size_t end);
    Body *bodies;
    Manifold *manifolds;

    float step_seconds;
    int substeps;
    float substep;  // s
    float now;      // s into the step at which the present substep begins

    // A row for each body. `body_rows` is a multiple of MAX_LANES, made up by repeating the last.
    size_t body_count, body_rows;
    BodyId *ids;
    float *first_touch;   // s: when the body first meets anything
    float *deflected_at;  // s: as a Body's
    float *airborne;      // 1 if it bore no load in the last step, else 0

    // The same rows, but padded with zeroes, and then one of zeroes for each bundle, to stand for
    // its static bodies.
    InverseMass *inverse_mass;
    Spatial *velocity;
    Spatial *delta_pose;  // since the start of the step
    Spatial *warm_delta;  // the warm-start delta: the change of velocity over the last substep
    Spatial
        *predicted;  // the velocity as it was after that was added, before the solver corrected it

    Edge *edges;
    size_t edge_count;
    bool has_deep_overlap;  // any of its contacts

    // A bundle holds one contact in each lane, and they share no body that moves.
    void *bundles;
    uint32_t *slots, *rows_a, *rows_b;  // for each lane of each bundle
    float *push_speeds;                 // the same
    uint8_t *points;                    // the most that a contact of each bundle has
} Batch;

/// Notes that an impact has changed a body's path, `time` seconds into the step.
static inline void batch_deflect(const Batch *batch, uint32_t row, float time) {
    batch->deflected_at[row] = float_max(time, 1e-9f);
}
