// A bond, a crack or a contact in a blow: six rows between two rigid nodes, whose impulses are
// bounded. With the impulse N along the normal, and those that the mortar can bear in tension and
// in shear, T and S:
//
//     N >= -T      |shear| <= max(S, mu N)      |bending| <= h max((T + N) / 3, N)
//
// where h is half the width across which it bends. Torsion is bounded as shear is. Each bound is at
// least that of an elastic bond, so nothing gives way here that statics.h would let hold.
#pragma once

#include "server/physics/bonds/bonds.h"
#include "server/physics/simd/float4.h"

typedef struct {
    Twist velocity, before;
    Float4 inverse_inertia[3];
    float inverse_mass;
    BodyId id;     // whose centre it has
    bool is_open;  // its contacts have been taken in
} BlowNode;

typedef struct {
    Float4 axis, lever_a, lever_b, spin_a, spin_b;
    float mass, impulse, limit;
} BlowRow;

typedef struct {
    BlowRow rows[6];  // the normal, two of shear, two of bending and torsion
    BodyId body[2];
    uint32_t node[2];
    Vec3 arm[2];  // from each body's centre
    Quat axes;    // its normal is the third
    Corner half;
    float friction;
    float tension, shear;         // N s
    float compression, crushing;  // N s: the most that it bears now, and once its faces grind
    float slip;                   // m/s, for its user
    bool is_along;                // the blow
    float target;                 // m/s along the normal
    uint32_t index;               // of its bond or its contact
    bool is_contact;
} BlowLink;

/// After its nodes have changed. It keeps its impulses.
void blow_link_prepare(BlowLink *link, const BlowNode *nodes, const Body *bodies);

/// Returns about how much it changed a speed.
float blow_link_solve(BlowLink *link, BlowNode *nodes);

/// N s on one side's body, about its centre, in world axes.
Wrench blow_link_impulse(const BlowLink *link, unsigned side);

/// N s on B, in its own axes.
Wrench blow_link_own_impulse(const BlowLink *link);

/// J that its bounds would take from its sides' present motion, if nothing pressed it shut.
float blow_link_dissipation(const BlowLink *link, const BlowNode *nodes);

/// Whether it can be crushed, and is pressed hard or has an edge that digs in.
bool blow_link_grinds(const BlowLink *link, const BlowNode *nodes);

/// m/s at which its two sides part or slide, if it is at one of its bounds; else 0.
float blow_link_slip(const BlowLink *link, const BlowNode *nodes);

/// Of an impulse about the node's centre.
void blow_node_push(BlowNode *node, Wrench impulse);
