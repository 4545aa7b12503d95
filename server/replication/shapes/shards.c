#include "server/replication/shapes/shards.h"

#include "common/protocol/world.h"
#include "server/scene/shape.h"

#define VOLUME_TOLERANCE 2e-4  // of the box's, for the rounding of the cuts

uint16_t shards_count(const Entities *entities, EntityId first) {
    const Entity *own = &entities->items[first];
    Vec3 half = {0};
    double filled = 0;
    for (EntityId id = first; id < entities->first_reused && id - first < MAX_SHARDS; id++) {
        const Entity *shard = &entities->items[id];
        if (!shard->finish.is_seamless || shard->shape.kind != TP_HULL
            || shard->finish.look != own->finish.look || shard->colour != own->colour)
            break;
        half = vec3_max(half, vec3_add_scaled(vec3_abs(shape_middle(shard->shape)),
                                              shape_extent(shard->shape), 0.5f));
        filled += (double)tp_shape_get_details(shard->shape).volume;
        double share = filled / (double)(8 * half.x * half.y * half.z);
        if (share > 1 + VOLUME_TOLERANCE) break;
        if (share > 1 - VOLUME_TOLERANCE) return (uint16_t)(id - first + 1);
    }
    return 0;
}
