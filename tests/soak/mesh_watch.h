// The check that nothing passes through a static mesh.
#pragma once

#include "server/game/game.h"

/// All zeroes has no mesh.
typedef struct {
    tp_world *world;  // of the meshes alone, for casts
} MeshWatch;

void mesh_watch_start(MeshWatch *watch, const Game *game);
void mesh_watch_free(MeshWatch *watch);

/// The mesh whose inside a point reached on its straight way, or NO_ENTITY.
EntityId mesh_watch_crossed(const MeshWatch *watch, const Game *game, Vec3 from, Vec3 to);
