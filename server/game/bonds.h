// Between a scene's lists of bonds and a world's, in which a body's `user_data` is its id.
#pragma once

#include "server/scene/scene.h"

/// Bonds the scene's bodies, which were just added, as far as its lists allow.
void bonds_create(tp_world *world, const Scene *scene);

/// Makes sure that they never are.
void bonds_forgo(tp_world *world);

/// The id of a bond's body `a`, or BOND_GROUND.
static inline uint32_t bond_other(const tp_bond *bond) {
    return bond->a.generation == 0 ? BOND_GROUND : (uint32_t)bond->user_data_a;
}

/// Lists the world's bonds in `scene`, in which `ids` has each body's id. It takes the mortar from
/// the bodies that have no bond left.
void bonds_save(const tp_world *world, const uint32_t *ids, Scene *scene);
