// Breaks the bonds near a blow before it is solved, so that they stop no more than they can bear.
//
// The blow is tried out with each piece rigid. A member that takes much of what its bonds can bear
// then becomes a node of its own, held by bonds whose impulses are bounded, and so on outwards. The
// bonds that give way are broken. So both the damage and the cost follow the blow, and not the
// piece. A blow that breaks nothing here goes on as a load on the whole piece.
#pragma once

#include "server/physics/bonds/blow_sites.h"

void blows_free(Blows *blows);

/// For this step's impacts on bonded bodies, and on those that touch one.
void blows_foresee(Blows *blows, const BlowWorld *world, const NarrowPhase *narrow_phase);

/// One of those, with half of the work that is left.
void blows_try_contact(Blows *blows, const BlowWorld *world, uint32_t index);

/// For impulses on bonded bodies, which are given as loads in N s, and are yet to be applied.
void blows_push(Blows *blows, const BlowWorld *world, const Loads *pushes);

/// Whether a contact with a bonded body has no friction in this step. A stone that is driven out of
/// a wall would wedge itself, being rigid, where a real one grinds its edges away. So in a blow
/// that strains bonds, the faces that lie along it only guide what it moves.
bool blows_only_guide(const Blows *blows, const BodyId ids[2], Vec3 normal);

/// N s that were foreseen along the normal of one of the narrow phase's contacts.
static inline float blows_foreseen(const Blows *blows, uint32_t contact) {
    return contact < blows->contacts.count ? blows->contacts.items[contact].impulse : 0;
}
