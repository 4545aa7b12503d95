#include "server/physics/effort.h"

#include "server/physics/world.h"

enum {
    MOST_SUBSTEPS = 1024,
    /// Doubling stops before an island's contacts times its substeps pass this.
    MOST_WORK = 1 << 17,
};

/// A contact may sag by this share of a block's height, up to this many metres. A crowd may sag
/// further, in proportion to its size.
static const float SAG_SHARE = 0.002f, MOST_SAG = 0.001f;

/// How many times stiffer than would just buckle a column's springs are made.
static const float BUCKLING_SURPLUS = 4;

/// Substeps are halved only if that leaves this much more stiffness than is needed.
static const float SAFE_SURPLUS = 2;

/// Below this ratio of masses, there is time to wait until the load is measured.
static const float SUDDEN_RATIO = 100;

/// Such a load is met with springs this much stiffer than its sag calls for, or it would sway.
static const float FORESIGHT = 3;

/// The share of a peak load that is remembered from one step to the next. A heavy body that is
/// lifted for a moment must not come back down onto soft springs.
static const float MEMORY = 0.95f;

/// A load of more than this many times an island's weight is a blow or a jam, and will not last.
static const float MOST_WEIGHTS = 2;

/// A load is a strain above this many m/s^2, and this many times that at the foot of a stack of the
/// island's height.
static const float LEAST_STRAIN = 500, STRAIN_OVER_STACK = 4;

/// m: a body as part of a column.
typedef struct {
    float height, width;
} Block;

/// What an island's bodies add up to.
typedef struct {
    float weight;             // N
    float most_inverse_mass;  // 1/kg
    float height;             // m between its centres, along gravity
    Block block;              // the average
    Effort last;
} Survey;

/// Its edge that is most nearly upright, and the lesser of the other two.
static Block as_block(const Body *body, Vec3 down) {
    Vec3 upright = vec3_abs(quat_unrotate(body->orientation, down)), half = body->half;
    Block block = {half.y, float_min(half.x, half.z)};
    if (upright.x > float_max(upright.y, upright.z))
        block = (Block){half.x, float_min(half.y, half.z)};
    else if (upright.z > upright.y)
        block = (Block){half.z, float_min(half.x, half.y)};
    return (Block){2 * (block.height + body->radius), 2 * (block.width + body->radius)};
}

static Survey survey_bodies(const tp_world *world, const Island *island) {
    const BodyId *ids = island_bodies(world, island);
    Vec3 down = vec3_normalise_or(vec3_from_public(world->def.gravity), vec3(0, 0, 0));
    float top = INFINITY, bottom = -INFINITY;
    Survey survey = {0};
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        const Effort *last = &world->solver.efforts.items[ids[i]];
        survey.weight += vec3_length(body->acceleration) / body->inverse_mass;
        survey.most_inverse_mass = float_max(survey.most_inverse_mass, body->inverse_mass);
        Block block = as_block(body, down);
        survey.block.height += block.height;
        survey.block.width += block.width;
        top = float_min(top, vec3_dot(body->position, down));
        bottom = float_max(bottom, vec3_dot(body->position, down));
        survey.last.substeps =
            last->substeps > survey.last.substeps ? last->substeps : survey.last.substeps;
        survey.last.load = float_max(survey.last.load, last->load);
    }
    survey.height = bottom - top;
    survey.block.height /= (float)island->body_count;
    survey.block.width /= (float)island->body_count;
    return survey;
}

/// The load that the upper body's weight will bring, before the springs have taken it up.
static float coming_load(const tp_world *world, const Contact *contact) {
    const Body *a = &world->bodies.items[contact->a], *b = &world->bodies.items[contact->b];
    float heavy = float_min(a->inverse_mass, b->inverse_mass),
          light = float_max(a->inverse_mass, b->inverse_mass);
    if (heavy == 0 || light < SUDDEN_RATIO * heavy) return 0;
    Vec3 normal = world->pairs.manifolds.items[contact->slot].normal;
    float weight = float_max(vec3_dot(a->acceleration, normal) / a->inverse_mass,
                             -vec3_dot(b->acceleration, normal) / b->inverse_mass);
    return FORESIGHT * weight * (a->inverse_mass + b->inverse_mass);
}

/// m/s^2: the greatest on any contact.
typedef struct {
    float lasting;  // to be expected, impacts apart
    float last;     // in the last step
    bool has_impact;
} Loads;

static Loads find_loads(const tp_world *world, const Island *island) {
    Loads most = {0};
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(world, island, i);
        float load = contact->closing ? 0 : contact->load;
        if (island->contact_count <= CROWD) load = float_max(load, coming_load(world, contact));
        most = (Loads){float_max(most.lasting, load), float_max(most.last, contact->load),
                       most.has_impact || contact->closing};
    }
    return most;
}

/// A column of n blocks of height t and width a, on springs of angular frequency w, buckles under
/// its own weight unless w^2 exceeds about n^3 g t / a^2 (after Greenhill, 1881). The load at its
/// foot is 2 n g; a crowd with much less is not standing but falling.
static float stiffness_to_stand(const Survey *survey, float gravity, float load) {
    const Block *block = &survey->block;
    float blocks = survey->height / block->height;
    float buckling = float_min(gravity * blocks, load) * blocks * blocks * block->height
                     / (block->width * block->width);
    return BUCKLING_SURPLUS * buckling;
}

static float stiffness_of(int substeps) {
    float frequency = SPRING_STIFFNESS * TP_STEPS_PER_SECOND * (float)substeps;
    return frequency * frequency;
}

void effort_choose(tp_world *world, Island *island) {
    const BodyId *ids = island_bodies(world, island);
    if (island->contact_count == 0) {
        world->solver.efforts.items[ids[0]].load = 0;
        island->substeps = 1;
        island->is_strained = island->is_struck = false;
        return;
    }
    Survey survey = survey_bodies(world, island);
    Loads loads = find_loads(world, island);
    float load = loads.lasting;
    if (island->contact_count <= CROWD) load = float_max(load, MEMORY * survey.last.load);
    load = float_min(load, MOST_WEIGHTS * survey.weight * 2 * survey.most_inverse_mass);

    // A spring sags by its load over w^2.
    float sag = float_min(SAG_SHARE * survey.block.height, MOST_SAG)
                * float_max(1, (float)island->contact_count / CROWD);
    float gravity = vec3_length(vec3_from_public(world->def.gravity));
    float needed =
        float_max(load / sag, stiffness_to_stand(&survey, gravity,
                                                 island->contact_count > CROWD ? load : INFINITY));
    int substeps = world->def.iterations;
    for (; 2 * substeps <= MOST_SUBSTEPS; substeps *= 2) {
        if (2 * (size_t)substeps * island->contact_count > MOST_WORK) break;
        if (stiffness_of(substeps) >= (substeps < survey.last.substeps ? SAFE_SURPLUS : 1) * needed)
            break;
    }
    for (size_t i = 0; i < island->body_count; i++)
        world->solver.efforts.items[ids[i]] = (Effort){substeps, load};
    island->substeps = substeps;
    island->is_struck = loads.has_impact;
    float foot_load = 2 * gravity * survey.height / survey.block.height;
    island->is_strained = loads.last > float_max(LEAST_STRAIN, STRAIN_OVER_STACK * foot_load);
}
