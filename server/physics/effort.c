#include "server/physics/effort.h"

#include "server/physics/world.h"

enum {
    MOST_SUBSTEPS = 1024,
    /// Doubling stops before an island's contacts times its substeps pass this.
    MOST_WORK = 1 << 17,
};

/// In grazes. A crowd may sag further, in proportion to its size.
static const float SAG_ALLOWED = 2;

/// Substeps are halved only if that leaves this much more stiffness than is needed.
static const float SAFE_SURPLUS = 2;

/// Below this ratio of masses, there is time to wait until the load is measured.
static const float SUDDEN_RATIO = 100;

/// The share of an expected load that is remembered from one step to the next. A heavy body that is
/// lifted for a moment must not come back down onto soft springs.
static const float MEMORY = 0.95f;

/// The load that the upper body's weight will bring, before the springs have taken it up.
static float coming_load(const tp_world *world, const Contact *contact) {
    const Body *a = &world->bodies.items[contact->a], *b = &world->bodies.items[contact->b];
    float heavy = float_min(a->inverse_mass, b->inverse_mass),
          light = float_max(a->inverse_mass, b->inverse_mass);
    if (heavy == 0 || light < SUDDEN_RATIO * heavy) return 0;
    Vec3 normal = world->pairs.manifolds.items[contact->slot].normal;
    float weight = float_max(vec3_dot(a->acceleration, normal) / a->inverse_mass,
                             -vec3_dot(b->acceleration, normal) / b->inverse_mass);
    return weight * (a->inverse_mass + b->inverse_mass);
}

typedef struct {
    float measured, coming;  // the greatest of each
    float graze;             // m, of the contact with the greatest measured load
} Loads;

static Loads find_loads(const tp_world *world, const Island *island) {
    const uint32_t *indices = &world->islands.contacts.items[island->first_contact];
    const Contact *contacts = world->narrow_phase.contacts.items, *worst = &contacts[indices[0]];
    Loads loads = {0};
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = &contacts[indices[i]];
        if (!contact->closing && contact->load > loads.measured) {
            worst = contact;
            loads.measured = contact->load;
        }
        if (island->contact_count <= CROWD)
            loads.coming = float_max(loads.coming, coming_load(world, contact));
    }
    loads.graze =
        float_min(world->bodies.items[worst->a].graze, world->bodies.items[worst->b].graze);
    return loads;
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
    const BodyId *ids = &world->islands.bodies.items[island->first_body];
    Effort *efforts = world->solver.efforts.items, last = {0};
    if (island->contact_count == 0) {
        efforts[ids[0]].load = 0;
        return 1;
    }
    for (size_t i = 0; i < island->body_count; i++) {
        if (efforts[ids[i]].substeps > last.substeps) last.substeps = efforts[ids[i]].substeps;
        last.load = float_max(last.load, efforts[ids[i]].load);
    }

    Loads loads = find_loads(world, island);
    Effort effort = {world->def.iterations, float_max(MEMORY * last.load, loads.coming)};
    // A spring of angular frequency w sags by load / w^2.
    float load = float_max(loads.measured, effort.load);
    float sag = SAG_ALLOWED * loads.graze * float_max(1, (float)island->contact_count / CROWD);
    float needed = float_max(load / sag, stiffness_for_height(world, island, load));
    for (; 2 * effort.substeps <= MOST_SUBSTEPS; effort.substeps *= 2) {
        if (2 * (size_t)effort.substeps * island->contact_count > MOST_WORK) break;
        if (stiffness_of(effort.substeps)
            >= (effort.substeps < last.substeps ? SAFE_SURPLUS : 1) * needed)
            break;
    }
    for (size_t i = 0; i < island->body_count; i++) efforts[ids[i]] = effort;
    return effort.substeps;
}
