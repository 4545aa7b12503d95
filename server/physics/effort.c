#include "server/physics/effort.h"

#include "server/physics/world.h"

enum {
    MOST_SUBSTEPS = 256,
    /// Doubling stops before an island's contacts times its substeps pass this.
    MOST_WORK = 1 << 17,
    /// An island with more contacts than this may sag further, in proportion.
    SMALL_ISLAND = 32,
};

/// In grazes.
static const float SAG_ALLOWED = 2;

/// Substeps are halved only if that leaves this much more stiffness than is needed.
static const float SAFE_SURPLUS = 2;

/// A spring of angular frequency w sags by load / w^2. This is the w^2 that the sag calls for.
static float stiffness_for_load(const tp_world *world, const Island *island, float *most_load) {
    const uint32_t *indices = &world->islands.contacts.items[island->first_contact];
    const Contact *contacts = world->narrow_phase.contacts.items, *worst = &contacts[indices[0]];
    for (size_t i = 1; i < island->contact_count; i++)
        if (contacts[indices[i]].load > worst->load) worst = &contacts[indices[i]];
    *most_load = worst->load;
    float graze =
        float_min(world->bodies.items[worst->a].graze, world->bodies.items[worst->b].graze);
    return worst->load
           / (SAG_ALLOWED * graze * float_max(1, (float)island->contact_count / SMALL_ISLAND));
}

/// A column of height h, of blocks of width a on such springs, buckles under its own weight unless
/// w^2 exceeds about g h^3 / a^4 (after Greenhill, 1881). Its foot's load is 2 g h / a.
static float stiffness_for_height(const tp_world *world, const Island *island, float most_load) {
    const BodyId *ids = &world->islands.bodies.items[island->first_body];
    Vec3 gravity = vec3_from_public(world->def.gravity),
         down = vec3_normalize_or(gravity, vec3(0, 0, 0));
    float top = INFINITY, bottom = -INFINITY, width = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        top = float_min(top, vec3_dot(body->position, down));
        bottom = float_max(bottom, vec3_dot(body->position, down));
        width += 2 * body->thickness / (float)island->body_count;
    }
    float slenderness = (bottom - top) / width;
    float load = float_min(2 * vec3_length(gravity) * slenderness, 2 * most_load);
    return 1.5f * load * slenderness * slenderness / width;
}

static float stiffness_of(int substeps) {
    float frequency = SPRING_STIFFNESS * TP_STEPS_PER_SECOND * (float)substeps;
    return frequency * frequency;
}

int effort_choose_substeps(tp_world *world, const Island *island) {
    if (island->contact_count == 0) return 1;
    const BodyId *ids = &world->islands.bodies.items[island->first_body];
    uint16_t *last = world->solver.last_substeps.items;
    int before = 0;
    for (size_t i = 0; i < island->body_count; i++)
        if (last[ids[i]] > before) before = last[ids[i]];

    float most_load = 0, needed = stiffness_for_load(world, island, &most_load);
    needed = float_max(needed, stiffness_for_height(world, island, most_load));
    int substeps = world->def.iterations;
    while (2 * substeps <= MOST_SUBSTEPS
           && 2 * (size_t)substeps * island->contact_count <= MOST_WORK
           && stiffness_of(substeps) < (substeps < before ? SAFE_SURPLUS * needed : needed))
        substeps *= 2;

    for (size_t i = 0; i < island->body_count; i++) last[ids[i]] = (uint16_t)substeps;
    return substeps;
}
