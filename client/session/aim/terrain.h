// The meshes of a view, which the camera, ropes and sparks keep above as they do the ground.
#pragma once

#include "client/session/view.h"

typedef struct {
    Caster caster;
    ARRAY(ViewBody) meshes;
} ViewTerrain;

/// It is valid as long as the view. The caller frees it. All zeroes is none.
ViewTerrain terrain_of(const View *view);

void terrain_free(ViewTerrain *terrain);

/// Returns false if the cast meets no mesh.
bool terrain_cast(ViewTerrain *terrain, Cast cast, CastHit *hit);

/// For the line from `point` to `depth` metres under it.
bool terrain_find_floor(ViewTerrain *terrain, Vec3 point, float depth, CastHit *floor);

/// Whether the point has the back of a mesh above it, and the front of none below it.
bool terrain_buries(ViewTerrain *terrain, Vec3 point);
