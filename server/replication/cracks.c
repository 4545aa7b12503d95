#include "server/replication/cracks.h"

#define LEAST_REACH 1.5f  // m
#define MOST_REACH 24.0f
#define LEAST_AREA 0.01f  // dm^2

/// Returns false when it is near none of the cracks, and there is no room for another.
static bool place(Cracks *cracks, Impact added) {
    float least = cracks->reach * cracks->reach;
    uint32_t nearest = cracks->count;
    for (uint32_t i = 0; i < cracks->count; i++) {
        Vec3 way = vec3_sub(cracks->items[i].position, added.position);
        if (cracks->items[i].material != added.material || vec3_dot(way, way) >= least) continue;
        least = vec3_dot(way, way);
        nearest = i;
    }
    if (nearest == MAX_WAITING_CRACKS) return false;
    Impact *crack = &cracks->items[nearest];
    if (nearest == cracks->count) {
        cracks->items[cracks->count++] = added;
    } else {
        crack->impulse += added.impulse;
        crack->position =
            vec3_lerp(crack->position, added.position, added.impulse / crack->impulse);
    }
    return true;
}

static void coarsen(Cracks *cracks) {
    Cracks finer = *cracks;
    cracks->count = 0;
    cracks->reach *= 1.25f;
    for (uint32_t i = 0; i < finer.count; i++) place(cracks, finer.items[i]);
}

void cracks_add(Cracks *cracks, Vec3 point, float area, MaterialKind material) {
    if (cracks->count < MAX_WAITING_CRACKS / 8) cracks->reach = LEAST_REACH;
    Impact added = {IMPACT_CRACK, point, float_max(100 * area, LEAST_AREA), material, 0};
    while (!place(cracks, added) && cracks->reach < MOST_REACH) coarsen(cracks);
}

bool cracks_take(Cracks *cracks, Impact *crack) {
    if (cracks->count == 0) return false;
    Impact *largest = cracks->items;
    for (Impact *each = cracks->items; each < cracks->items + cracks->count; each++)
        if (each->impulse > largest->impulse) largest = each;
    *crack = *largest;
    *largest = cracks->items[--cracks->count];
    return true;
}
