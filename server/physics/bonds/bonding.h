// Finds where the flat faces of bodies with mortar lie against each other, and bonds them.
#pragma once

#include "server/physics/bonds/bonds.h"
#include "server/physics/collision/tree.h"

/// Bonds the bodies in `fresh`, which is in ascending order, to each other, to older ones and to
/// the ground. The new bonds are the last of the set, and their bodies are in no piece for them
/// yet.
void bonding_run(Bonds *bonds, const Step *step, const Bodies *bodies, const Tree *tree,
                 const Ids *fresh, tp_bond_filter *filter, void *context);
