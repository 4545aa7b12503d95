#include "server/lab/measurement/world_bonds.h"

#include <string.h>

#include "server/scene/body.h"
#include "server/scene/convert.h"

/// Of the most compressed body, or one that has cracked, against a bond that is about to break.
#define LOADED_URGENCY 0.5f

typedef struct {
    WorldBonds *bonds;
    const Game *game;
} GatherContext;

static void press(const GatherContext *gather, EntityId id, float pascals) {
    WorldBonds *bonds = gather->bonds;
    BondedBody *body = &bonds->bodies.items[id];
    if (body->pressure == 0) {
        const Entity *entity = &gather->game->entities.items[id];
        Pose centre = entity_centre_pose(entity, game_entity_state(gather->game, id).pose);
        bonds->centres.items[id] = centre;
        bonds->spheres.items[id] = (SightingSphere){
            centre.position, vec3_length(shape_extent(entity->shape)) / 2, .shows = SHOW_BONDS};
    }
    uint16_t code = bond_pressure_encode(pascals);
    if (code > body->pressure) body->pressure = code;
}

static int16_t steps_of(float metres) {
    return (int16_t)lrintf(
        float_clamp(metres / OUTLINE_STEP, -MAX_OUTLINE_STEPS, MAX_OUTLINE_STEPS));
}

static BondOutline outline_of(const tp_bond *bond, Pose centre) {
    const Vec3 parts[] = {vec3_sub(vec3_from_physics(bond->point), centre.position),
                          vec3_from_physics(bond->half_u), vec3_from_physics(bond->half_v)};
    BondOutline outline;
    for (int i = 0; i < 3; i++) {
        Vec3 own = quat_unrotate(centre.orientation, parts[i]);
        memcpy(outline.steps[i], (int16_t[]){steps_of(own.x), steps_of(own.y), steps_of(own.z)},
               sizeof outline.steps[i]);
    }
    return outline;
}

/// With no room left, it takes the place of the one that is farthest from breaking.
static void add_mark(BondedBody *body, BondMark mark) {
    if (body->count < MAX_BOND_MARKS) {
        body->marks[body->count++] = mark;
        return;
    }
    BondMark *least = body->marks;
    for (BondMark *each = body->marks; each < body->marks + MAX_BOND_MARKS; each++)
        if (each->share < least->share) least = each;
    if (least->share < mark.share) *least = mark;
}

static void note_bond(void *context, const tp_bond *bond) {
    const GatherContext *gather = context;
    const Entity *entities = gather->game->entities.items;
    EntityId a = (EntityId)bond->user_data_a, owner = (EntityId)bond->user_data_b;
    press(gather, owner, bond->pressure);
    if (bond->a.generation != 0 && !entities[a].is_static) {
        press(gather, a, bond->pressure);
        // A floor has more bonds than it can hold marks, and like stones should all choose alike.
        if (entities[a].mass < 0.99f * entities[owner].mass) owner = a;
    }
    bool is_cracked = bond->state == TP_BOND_CRACKED;
    add_mark(&gather->bonds->bodies.items[owner],
             (BondMark){outline_of(bond, gather->bonds->centres.items[owner]),
                        is_cracked ? CRACKED_CODE : bond_share_encode(bond->share)});
    float *urgency = &gather->bonds->spheres.items[owner].urgency;
    *urgency = fmaxf(*urgency, is_cracked ? LOADED_URGENCY : fminf(bond->share, 1));
}

/// FNV-1a.
static uint32_t digest_of(const BondedBody *body) {
    if (body->pressure == 0) return 0;
    uint32_t hash = 2166136261U;
    const uint8_t *end = (const uint8_t *)(body->marks + body->count);
    for (const uint8_t *byte = (const uint8_t *)body; byte < end; byte++)
        hash = (hash ^ *byte) * 16777619U;
    return hash | 1;
}

void world_bonds_gather(WorldBonds *bonds, const Game *game) {
    array_clear(&bonds->bodies);
    array_resize(&bonds->bodies, game->body_count);
    array_resize(&bonds->spheres, game->body_count);
    array_resize(&bonds->digests, game->body_count);
    array_resize(&bonds->centres, game->body_count);
    tp_world_visit_bonds(game->world, note_bond, &(GatherContext){bonds, game});

    uint16_t most = 0;
    for (EntityId id = 0; id < game->body_count; id++)
        if (bonds->bodies.items[id].pressure > most) most = bonds->bodies.items[id].pressure;
    for (EntityId id = 0; id < game->body_count; id++) {
        BondedBody *body = &bonds->bodies.items[id];
        body->slot = FIRST_BODY_SLOT + id;
        bonds->digests.items[id] = digest_of(body);
        if (body->pressure == 0) continue;
        float *urgency = &bonds->spheres.items[id].urgency;
        *urgency = fmaxf(*urgency, LOADED_URGENCY * bond_pressure_decode(body->pressure)
                                       / bond_pressure_decode(most));
    }
}

void world_bonds_free(WorldBonds *bonds) {
    array_free(&bonds->bodies);
    array_free(&bonds->spheres);
    array_free(&bonds->digests);
    array_free(&bonds->centres);
}
