#include "server/lab/placement.h"

#include "common/base/memory.h"
#include "server/scene/body.h"
#include "server/scene/convert.h"

#define CLEARANCE 0.05f  // m

/// By their boxes, since neither is turned.
static bool props_meet(const Prop *a, const Prop *b) {
    Vec3 reach = vec3_scale(vec3_add(shape_extent(a->shape), shape_extent(b->shape)), 0.5f);
    Vec3 apart = vec3_abs(vec3_sub(a->position, b->position));
    return apart.x < reach.x && apart.y < reach.y && apart.z < reach.z;
}

static bool is_clear(const Game *game, const Prop *prop, const GameCommand *pending, size_t count) {
    if (!game_command_is_valid(&(GameCommand){GAME_COMMAND_SPAWN, .prop = *prop})) return false;
    for (size_t i = 0; i < count; i++)
        if (pending[i].kind == GAME_COMMAND_SPAWN && props_meet(prop, &pending[i].prop))
            return false;
    tp_body met;
    return tp_world_overlap(game->world, prop->shape, vec3_to_physics(prop->position),
                            quat_to_physics(quat_identity()), &met, 1)
           == 0;
}

Vec3 placement_find(const Game *game, Prop prop, const GameCommand *pending, size_t count) {
    static const Vec3 ways[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    Vec3 asked = prop.position;
    if (is_clear(game, &prop, pending, count)) return asked;
    Vec3 stride = vec3_add(shape_extent(prop.shape), vec3(CLEARANCE, CLEARANCE, CLEARANCE));
    for (int lengths = 1; lengths <= PLACEMENT_REACH; lengths++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            prop.position = vec3_add_scaled(asked, vec3_mul(ways[i], stride), (float)lengths);
            if (is_clear(game, &prop, pending, count)) return prop.position;
        }
    return asked;
}
