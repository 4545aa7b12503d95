// One impact: the impulses at the contacts that it reaches in the same instant.
//
// At each point, with normal impulse p and friction impulse f,
//
//     0 <= p  and  0 <= v_n' + e v_n,  one of them 0;    |f| <= mu p, and against v_t' at the limit
//
// That is Newton's restitution and Coulomb's friction. Where the two together would make energy, as
// they can for a long body on its corner, all impulses are scaled back.
//
// It begins with one contact, and takes in the others and the joints of each body that it moves. So
// its cost follows the impact, and not the island. A contact that can bounce waits for its own
// turn, unless it is closing already, so that an impact passes along a row of balls.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/impact_joint.h"

#define NO_EDGE UINT32_MAX

typedef struct {
    uint32_t next[2];    // in the lists of its two rows
    uint32_t visited;    // the number of the last impact that looked at it
    uint32_t followed;   // and of the last after which it was looked at again
    bool is_watched;     // for an impact
    bool is_expected;    // its weight is still in its island's sum
    bool is_guaranteed;  // of its first bounce
    bool had_impact;
    bool is_skipped;
    int rattles;         // impacts so far in this step
    float next_look;     // s into the step
    float impacts_left;  // in this substep, as MAX_IMPACTS_PER_SUBSTEP counts them
} EdgeState;

typedef struct {
    uint32_t next[2], visited;  // as an EdgeState's
} JointEdgeState;

/// Others read the first seven fields.
typedef struct {
    ARRAY(EdgeState) edges;
    Ids first_edge;            // by row
    ARRAY(ImpactBody) bodies;  // of the last impact; the first stands for all that are static
    int bounces;               // the most points that do, at one of its contacts
    bool is_false;             // nothing was closing after all
    bool is_cut_short;         // its work ran out before it had converged
    bool is_left_wrong;        // and the rest is more than the substeps can finish

    Ids body_of;  // by row; 0 for none
    ARRAY(ImpactContact) contacts;
    Ids first_joint;  // by row
    ARRAY(JointEdgeState) joint_edges;
    ImpactJointRows joint_rows;
    uint32_t number;
    float when, work;
    float work_per_claim, pooled;  // of the expected impacts that it takes in
    float pass_work;
    bool collapses;     // it takes in all that touch, and none bounces
    float least_speed;  // m/s of an impact at its first contact
    float speed;        // m/s of the fastest approach
    float grips;        // m/s: the sum over the open bodies
    float unspread;     // m/s: the greatest change of a body that it lacked the work to open
} ImpactSolver;

void impact_solver_free(ImpactSolver *solver);

/// Once for each batch. It lists each row's edges, none of which is watched.
void impact_solver_begin_batch(ImpactSolver *solver, const Batch *batch);

static inline uint32_t next_edge(const ImpactSolver *solver, const Batch *batch, uint32_t edge,
                                 uint32_t row) {
    return solver->edges.items[edge].next[batch->edges[edge].row_b == row];
}

/// Whether either of the contact's bodies has one.
static inline bool impact_solver_has_joint(const ImpactSolver *solver, const Batch *batch,
                                           const Edge *edge) {
    const uint32_t *first = solver->first_joint.items;
    return batch->joint_count > 0
           && ((edge->row_a != NO_ROW && first[edge->row_a] != NO_EDGE)
               || (edge->row_b != NO_ROW && first[edge->row_b] != NO_EDGE));
}

/// Changes the bodies' velocities at `when`, a fraction of the coming substep, with about `work` at
/// most, and `work_per_claim` for the claim of each expected impact that it takes in. Returns the
/// work that it did.
float impact_solver_run(ImpactSolver *solver, const Batch *batch, uint32_t edge, float when,
                        float work, float work_per_claim);
