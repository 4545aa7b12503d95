// A few islands, copied out of the world into arrays that are small enough to stay in the cache
// through all of their substeps.
#pragma once

#include "server/physics/contact.h"
#include "server/physics/islands.h"

/// The row of a static body.
#define NO_ROW UINT32_MAX

/// A contact between two of a batch's rows.
typedef struct {
    const Contact *contact;
    uint32_t row_a, row_b;
    Island *island;
    uint32_t bundle;  // that holds it
    float push;       // m/s: the fastest that an overlap is undone
} Link;

/// A linear and an angular part, as two rows of four floats.
typedef struct {
    Vec3 linear;
    float unused_linear;
    Vec3 angular;
    float unused_angular;
} Twist;

/// In world axes.
typedef struct {
    float mass, xx, xy, xz;
    float yy, yz, zz, unused;
} InverseMass;

typedef struct Batch {
    /// The back end's kernel, for bundles whose manifolds' gaps have been changed.
    void (*reload_gaps)(const struct Batch *batch, size_t first, size_t end);
    Body *bodies;
    Manifold *manifolds;

    int substeps;
    float substep;  // s
    float now;      // s into the step at which the present substep begins

    // A row for each body. `body_rows` is a multiple of MAX_LANES, made up by repeating the last.
    size_t body_count, body_rows;
    BodyId *ids;
    float *first_touch;  // s: when the body first meets anything
    float *bent_at;      // s: as a Body's
    float *airborne;     // 1 if nothing pressed on it in the last step, else 0

    // The same rows, but padded with zeroes, and then one of zeroes for each bundle, to stand for
    // its static bodies.
    InverseMass *inverse_mass;
    Twist *velocity;
    Twist *travel;  // since the start of the step
    Twist *boost;   // the change of velocity over the last substep: a first guess at the next
    Twist *guess;   // the velocity as it was after that boost, before the solver corrected it

    Link *links;
    size_t link_count;

    // A bundle holds one contact in each lane, and they share no body that moves.
    void *bundles;
    uint32_t *slots, *rows_a, *rows_b;  // for each lane of each bundle
    float *pushes;                      // the same
    uint8_t *points;                    // the most that a contact of each bundle has
} Batch;

/// Notes that an impact has changed a body's path, `time` seconds into the step.
static inline void batch_bend(const Batch *batch, uint32_t row, float time) {
    batch->bent_at[row] = float_max(time, 1e-9f);
}
