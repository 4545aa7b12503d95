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
// cost follows the blow, and not the island. A contact that can bounce waits for its own turn,
// unless it is closing already, so that a blow passes along a row of balls.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/batch.h"

#define NO_LINK UINT32_MAX

typedef struct {
    uint32_t row;
    bool is_open;  // its contacts have been taken in
    float size;    // m from its centre to its furthest point
    InverseMass inverse;
    Twist before, change;
    Twist change_before_pass, heading;
} Striker;

/// One body's part at a point: how it turns for a unit impulse along each axis.
typedef struct {
    Striker *body;
    Vec3 arm, turn[3];
} Lever;

/// Vectors here have the parts: along the normal, and along the two tangents.
typedef struct {
    Manifold *manifold;
    Lever a, b;
    Vec3 axis[3];
    Vec3 before;    // the relative velocity
    Vec3 response;  // of that, to a unit impulse along the normal
    float mass, slip_mass, target;
    Vec3 impulse, last_change, heading;
} Point;

typedef struct {
    uint32_t next[2];  // in the lists of its two rows
    uint32_t strike;   // the number of the last that looked at it
    bool is_watched;   // for an impact
    bool is_expected;  // its weight is still in its island's sum
    bool is_sure;      // of its first bounce
    bool was_struck;
    uint8_t strikes_left;  // in this substep
} LinkState;

/// Others read the first four fields.
typedef struct {
    ARRAY(LinkState) links;
    Ids first_link;         // by row
    ARRAY(Striker) bodies;  // of the last strike; the first stands for all that are static
    bool is_cut_short;      // its work ran out before it had converged

    Ids striker_of;  // by row; 0 for none
    ARRAY(Point) points;
    uint32_t number;
    float when, work;
    float speed;  // of the fastest approach
    int bounces;  // how many points do
} Strike;

void strike_free(Strike *strike);

/// Once for each batch. It lists each row's links, none of which is watched.
void strike_begin_batch(Strike *strike, const Batch *batch);

static inline uint32_t next_link(const Strike *strike, const Batch *batch, uint32_t link,
                                 uint32_t row) {
    return strike->links.items[link].next[batch->links[link].row_b == row];
}

/// A link's points in the coming substep, as they would move if nothing touched them.
typedef struct {
    float gap[MANIFOLD_POINTS];      // m, at its start
    float closing[MANIFOLD_POINTS];  // m by which each closes over it
    float least_closing;             // m: a point that closes by less has no impact
    float bounce_speed;              // m/s: a slower impact does not bounce
} Approach;

Approach link_approach(const Batch *batch, const Link *link);

/// m: points closer than this touch.
static inline float link_graze(const Batch *batch, const Link *link) {
    return float_min(batch->bodies[link->contact->a].graze, batch->bodies[link->contact->b].graze);
}

/// m/s: the most that the last strike changed the velocity of any of the body's points.
static inline float striker_change(const Striker *body) {
    return vec3_length(body->change.linear) + body->size * vec3_length(body->change.angular);
}

/// Changes the bodies' velocities at `when`, a fraction of the coming substep, with about `work` at
/// most. Returns the work that it did.
float strike_resolve(Strike *strike, const Batch *batch, uint32_t link, float when, float work);
