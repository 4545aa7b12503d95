// Everything about bonds that a world keeps, and its part in each step.
#pragma once

#include "server/physics/bonds/blows.h"
#include "server/physics/bonds/stresses.h"

/// One of this step's contacts that has a bonded body.
typedef struct {
    uint32_t index;  // in the narrow phase's
    BodyId body[2];
    Vec3 shift[2];   // that was added to each arm, to start it at a carrier's centre
    float friction;  // its own
    float crushed;   // m that were added to its gaps
} BondedContact;

/// What a bond that a blow broke may yet take from the motion of its two sides.
typedef struct {
    BodyId body[2];
    Vec3 arm;      // from B's centre, in world axes
    Vec3 impulse;  // N s on B, at most
} Drag;

/// All zeroes is none.
typedef struct {
    Stresses stresses;
    Bonds bonds;
    Pieces pieces;
    Crushing crushing;
    Ids fresh;                               // bodies with mortar that are yet to be bonded
    Loads pushes;                            // N s, that are yet to be applied
    Loads forces;                            // N, for the next step alone
    size_t reported_bonds, reported_bodies;  // of `broken` and `regrouped`: those of the last step

    // Scratch.
    Blows blows;
    Failures failures;
    Ids found, broken_joints;
    ARRAY(BondedContact) contacts;
    ARRAY(Drag) drags;
    size_t listed_chunks;
} Masonry;

void masonry_free(Masonry *masonry);
void masonry_copy(Masonry *to, const Masonry *from);

/// As tp_world_bond.
size_t masonry_bond(Masonry *masonry, const WorldParts *world, tp_bond_filter *filter,
                    void *context);

/// Removes any body's bonds. It is loose after masonry_split.
void masonry_cut_loose(Masonry *masonry, const Bodies *bodies, BodyId id);
void masonry_split(Masonry *masonry, const WorldParts *world);

/// After a change of gravity.
void masonry_reweigh(Masonry *masonry, const WorldParts *world);

/// Breaks the bonds that `pushes` overload, applies them to what is left, and empties the list.
void masonry_push(Masonry *masonry, const WorldParts *world);

// ---- In the order of a step ----

/// Breaks what kinematic bodies force their way through.
void masonry_begin_step(Masonry *masonry, const WorldParts *world);

/// Breaks the bonds that this step's impacts and the steady loads overload. Returns whether there
/// are new pairs to find.
bool masonry_break(Masonry *masonry, const WorldParts *world, const NarrowPhase *narrow_phase);

/// Before the bodies move, with their velocities final.
void masonry_drag(Masonry *masonry, const WorldParts *world);

void masonry_end_step(Masonry *masonry);
