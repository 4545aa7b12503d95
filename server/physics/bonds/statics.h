// The loads in one piece's bonds, and which of them fail.
//
// Each bond is a spring whose stiffness goes with its area, between rigid members. A free piece is
// held in balance by its own inertia. A crack is a spring at each corner that is pressed shut, and
// gives way in shear beyond its friction; so the piece is solved again until its cracks settle.
//
// It works on a copy of the piece, in stages, so that a large one can take several steps.
#pragma once

#include "server/physics/bonds/multigrid.h"
#include "server/physics/bonds/pieces.h"

/// On a member, about its centre, in world axes.
typedef struct {
    BodyId id;
    uint32_t next;  // of the same piece
    Wrench wrench;  // N and N m
    bool is_blow;
    bool is_late;     // a blow that the piece has already taken as if it were unbreakable
    bool has_waited;  // since an earlier step
} Load;

typedef ARRAY(Load) Loads;

typedef struct {
    uint32_t bond;
    Wrench load;  // in its own axes
    float share;
    bool is_blow, is_late;
} Failure;

typedef ARRAY(Failure) Failures;

/// Poses are as they were at the start, from the first member's centre.
typedef struct {
    BodyId id;
    Transform pose;
    uint32_t mark;  // scratch
} StaticsNode;

typedef struct {
    uint32_t bond, node[2];
    Transform pose;
    bool is_cracked;
    Crack crack;
    Wrench load;
    float share;
    float rank;  // of those that are overloaded, the highest fail first
} StaticsBond;

typedef enum { STATICS_IDLE, STATICS_ASSEMBLING, STATICS_PREPARING, STATICS_SOLVING } StaticsStage;

typedef struct {
    StaticsStage stage;
    uint32_t piece, piece_id;
    uint32_t fixed;  // the node after the last of an anchored piece, or the last of a free one
    bool has_blows, is_under_blows, is_late;
    int iterations, crack_rounds, blow_rounds;
    size_t assembled;    // bonds
    float tolerance;     // a share of the strength
    double unit_energy;  // twice that of a bond of the weakest mortar at its strength
    uint32_t struck;     // the node that took the hardest blow
} StaticsState;

/// All zeroes is idle.
typedef struct {
    StaticsState state;
    ARRAY(StaticsNode) nodes;
    ARRAY(StaticsBond) bonds;
    ARRAY(Vec6) loads, blows, guess;  // by node
    Multigrid grid;                   // whose `work` counts all of this one's
    Failures failing;                 // so far in this analysis, by their places in `bonds`
    Failures failures;                // the caller empties it
} Statics;

/// Threads may work on different pieces together. They write only to those, their members and the
/// loads of their bonds.
typedef struct {
    Bodies *bodies;
    const Pairs *pairs;
    Bonds *bonds;
    Pieces *pieces;
    const Loads *loads;  // those of active pairs and applied forces, and the blows
} StaticsWorld;

void statics_free(Statics *statics);
void statics_copy(Statics *to, const Statics *from);

void statics_begin(Statics *statics, const StaticsWorld *world, uint32_t piece);

/// Does one more stage.
void statics_continue(Statics *statics, const StaticsWorld *world);

/// Of its lasting forces, on one side's body about its centre.
Wrench manifold_load(const Manifold *manifold, unsigned side);

/// The same of a joint, on the member at that side.
Wrench joint_load(const Joint *joint, const Body *bodies, unsigned side);
