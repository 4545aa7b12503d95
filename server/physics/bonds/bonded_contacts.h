// A step's contacts with bonded bodies: the loads that they put on bonds, and their loan to the
// pieces' carriers for the solver.
#pragma once

#include "server/physics/bonds/masonry.h"

/// Adds those of the chunks that are new since the last call in this step.
void bonded_contacts_list(Masonry *masonry, const Bodies *bodies, const NarrowPhase *narrow_phase);

/// Their lasting forces.
void bonded_contacts_add_loads(Masonry *masonry, const WorldParts *world,
                               const NarrowPhase *narrow_phase);

/// Makes each a contact between the bodies that the solver moves.
void bonded_contacts_lend(Masonry *masonry, const WorldParts *world, NarrowPhase *narrow_phase);

/// Undoes that. An impact that was far harder than foreseen becomes a blow for the next step.
void bonded_contacts_take_back(Masonry *masonry, const WorldParts *world,
                               NarrowPhase *narrow_phase);
