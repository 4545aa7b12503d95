// A few islands, copied out of the world into arrays that are small enough to stay in the cache
// through all of their substeps.
#pragma once

#include "server/physics/contact.h"

/// The contact springs' angular frequency times the substep.
#define SPRING_STIFFNESS 0.785f

/// The row of a static body.
#define NO_ROW UINT32_MAX

/// An island with more contacts than this is a crowd. The time that it takes matters more than in a
/// small one, and each contact's error is harder to see, so it is allowed a larger one.
#define CROWD 32

/// A contact between two of a batch's rows.
typedef struct {
    const Contact *contact;
    uint32_t row_a, row_b;
    uint32_t island_contacts;
    float push;  // m/s: the fastest that an overlap is undone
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

typedef struct {
    Body *bodies;
    Manifold *manifolds;

    int substeps;
    float substep;  // s

    // A row for each body. `body_rows` is a multiple of MAX_LANES, made up by repeating the last.
    size_t body_count, body_rows;
    BodyId *ids;
    float *first_touch;  // s: when the body first meets anything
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
