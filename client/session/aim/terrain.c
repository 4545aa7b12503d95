#include "client/session/aim/terrain.h"

#include "common/protocol/limits.h"

ViewTerrain terrain_of(const View *view) {
    ViewTerrain terrain = {view_caster(view), {0}};
    if (!view->shapes || view->shapes->triangle_count == 0) return terrain;
    for (size_t i = 0; i < view->body_count; i++)
        if (view->bodies[i].desc.shape == SHAPE_MESH) array_push(&terrain.meshes, view->bodies[i]);
    return terrain;
}

void terrain_free(ViewTerrain *terrain) {
    array_free(&terrain->meshes);
}

bool terrain_cast(ViewTerrain *terrain, Cast cast, CastHit *hit) {
    Caster *caster = &terrain->caster;
    *hit = (CastHit){.fraction = 1};
    for (size_t i = 0; i < terrain->meshes.count && caster->work < MAX_CASTER_WORK; i++) {
        const ViewBody *mesh = &terrain->meshes.items[i];
        caster->work++;
        cast_at_shape(caster, &cast, mesh->pose, &mesh->desc, hit);
    }
    return hit->fraction < 1;
}

bool terrain_find_floor(ViewTerrain *terrain, Vec3 point, float depth, CastHit *floor) {
    return terrain_cast(terrain, (Cast){point, {0, -depth, 0}, CAST_TOUCH, true}, floor);
}

bool terrain_buries(ViewTerrain *terrain, Vec3 point) {
    CastHit hit;
    if (!terrain_find_floor(terrain, point, -CAMERA_RANGE, &hit) || !hit.is_from_behind)
        return false;
    return !terrain_find_floor(terrain, point, CAMERA_RANGE, &hit) || hit.is_from_behind;
}
