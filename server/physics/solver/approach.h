// How a contact closes in the coming substep, if nothing acts on it but what acted in the last.
#pragma once

#include "server/physics/simd/float4.h"
#include "server/physics/solver/batch.h"

/// At each of an edge's points.
typedef struct {
    Float4 gap;           // m, at the start of the substep
    Float4 closing;       // m by which it closes over the substep
    float least_closing;  // m: a point that closes by less has no impact
    float bounce_speed;   // m/s: a slower impact does not bounce
} Approach;

Approach edge_approach(const Batch *batch, const Edge *edge);

/// m by which B has moved against A from where their manifold was made, by `when`, a fraction of
/// the substep.
Vec3 edge_shift(const Batch *batch, const Edge *edge, float when);

/// Whether they have slid or turned so far from there that it no longer holds.
bool edge_is_stale(const Batch *batch, const Edge *edge, float when);

/// m: points closer than this touch.
static inline float edge_slop(const Batch *batch, const Edge *edge) {
    return float_min(batch->bodies[edge->contact->a].slop, batch->bodies[edge->contact->b].slop);
}

static inline Twist twist_load(const Spatial *vector) {
    return (Twist){float4_load(&vector->linear), float4_load(&vector->angular)};
}

static inline void twist_store(Spatial *vector, Twist twist) {
    memcpy(vector, &twist, sizeof *vector);
}

/// What gravity and the lasting contacts will add to a body's velocity in the substep.
static inline Twist row_gain(const Batch *batch, uint32_t row) {
    if (row == NO_ROW) return (Twist){0};
    Twist correction =
        twist_add_scaled(twist_load(&batch->velocity[row]), twist_load(&batch->predicted[row]), -1);
    return twist_add_scaled(twist_load(&batch->warm_delta[row]), correction, 1);
}

static inline Twist row_velocity(const Batch *batch, uint32_t row, float when) {
    if (row == NO_ROW) return (Twist){0};
    return twist_add_scaled(twist_load(&batch->velocity[row]), row_gain(batch, row), when);
}
