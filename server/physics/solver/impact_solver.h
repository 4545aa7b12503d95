// One impact: the impulses at the contacts that it reaches in the same instant.
//
// At each point, with normal impulse p and friction impulse f,
//
//     0 <= p  and  0 <= v_n' + e v_n,  one of them 0;    |f| <= mu p, and against v_t' at the limit
//
// That is Newton's restitution and Coulomb's friction. Where the two together would make energy, as
// they can for a long body on its corner, all impulses are scaled back.
//
// It begins with one contact, and takes in the others of each body that it comes to move. So its
// cost follows the impact, and not the island. A contact that can bounce waits for its own turn,
// unless it is closing already, so that an impact passes along a row of balls.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/batch.h"

#define NO_EDGE UINT32_MAX

typedef struct {
    uint32_t row;
    bool is_open;  // its contacts have been taken in
    float size;    // m from its centre to its furthest point
    InverseMass inverse;
    Spatial before, change;
    Spatial change_before_pass, direction;
} ImpactBody;

/// One body's part at a point: how it turns for a unit impulse along each axis.
typedef struct {
    ImpactBody *body;
    Vec3 arm, spin[3];
} ImpactSide;

/// Vectors here have the parts: along the normal, and along the two tangents.
typedef struct {
    Manifold *manifold;
    ImpactSide a, b;
    Vec3 axis[3];
    Vec3 before;    // the relative velocity
    Vec3 response;  // of that, to a unit impulse along the normal
    float mass, friction_mass, target;
    Vec3 impulse, last_change, direction;
} ImpactPoint;

typedef struct {
    uint32_t next[2];    // in the lists of its two rows
    uint32_t visited;    // the number of the last impact that looked at it
    bool is_watched;     // for an impact
    bool is_expected;    // its weight is still in its island's sum
    bool is_guaranteed;  // of its first bounce
    bool had_impact;
    uint8_t impacts_left;  // in this substep
} EdgeState;

/// Others read the first four fields.
typedef struct {
    ARRAY(EdgeState) edges;
    Ids first_edge;            // by row
    ARRAY(ImpactBody) bodies;  // of the last impact; the first stands for all that are static
    bool is_cut_short;         // its work ran out before it had converged

    Ids body_of;  // by row; 0 for none
    ARRAY(ImpactPoint) points;
    uint32_t number;
    float when, work;
    float speed;  // of the fastest approach
    int bounces;  // how many points do
} ImpactSolver;

void impact_solver_free(ImpactSolver *solver);

/// Once for each batch. It lists each row's edges, none of which is watched.
void impact_solver_begin_batch(ImpactSolver *solver, const Batch *batch);

static inline uint32_t next_edge(const ImpactSolver *solver, const Batch *batch, uint32_t edge,
                                 uint32_t row) {
    return solver->edges.items[edge].next[batch->edges[edge].row_b == row];
}

/// An edge's points in the coming substep, as they would move if nothing touched them.
typedef struct {
    float gap[MANIFOLD_POINTS];      // m, at its start
    float closing[MANIFOLD_POINTS];  // m by which each closes over it
    float least_closing;             // m: a point that closes by less has no impact
    float bounce_speed;              // m/s: a slower impact does not bounce
} Approach;

Approach edge_approach(const Batch *batch, const Edge *edge);

/// m: points closer than this touch.
static inline float edge_slop(const Batch *batch, const Edge *edge) {
    return float_min(batch->bodies[edge->contact->a].slop, batch->bodies[edge->contact->b].slop);
}

/// m/s: the most that the last impact changed the velocity of any of the body's points.
static inline float impact_body_change(const ImpactBody *body) {
    return vec3_length(body->change.linear) + body->size * vec3_length(body->change.angular);
}

/// Changes the bodies' velocities at `when`, a fraction of the coming substep, with about `work` at
/// most. Returns the work that it did.
float impact_solver_run(ImpactSolver *solver, const Batch *batch, uint32_t edge, float when,
                        float work);
