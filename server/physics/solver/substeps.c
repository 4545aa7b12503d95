#include "server/physics/solver/substeps.h"

#include "server/physics/convert.h"
#include "server/physics/solver/budget.h"
#include "server/physics/solver/mechanism_needs.h"

/// m: a body as part of a column.
typedef struct {
    float height, width;
} Block;

/// What an island's bodies add up to.
typedef struct {
    float weight;             // N
    float most_inverse_mass;  // 1/kg
    float height;             // m between its centres, along gravity
    const Body *heaviest;
    bool is_settling;  // all are slow, and on their way to sleep
    Block block;       // the average
    BodyHistory last;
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

static Survey survey_bodies(const Step *step, const Bodies *bodies, const Islands *islands,
                            const BodyHistory *history, const Island *island) {
    const BodyId *ids = island_bodies(islands, island);
    Vec3 down = vec3_normalise_or(vec3_from_public(step->settings.gravity), vec3(0, 0, 0));
    float top = INFINITY, bottom = -INFINITY;
    Survey survey = {.is_settling = step->settings.sleep, .heaviest = &bodies->items[ids[0]]};
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &bodies->items[ids[i]];
        const BodyHistory *last = &history[ids[i]];
        survey.weight += vec3_length(body->acceleration) / body->inverse_mass;
        survey.most_inverse_mass = float_max(survey.most_inverse_mass, body->inverse_mass);
        float reach = body->core_radius + body->radius;
        if (bodies->flags.items[ids[i]] & BODY_FORCED)
            survey.weight += vec3_length(body->torque) / reach;
        if (body->inverse_mass < survey.heaviest->inverse_mass) survey.heaviest = body;
        survey.is_settling &= body->sleep_time > 0;
        Block block = as_block(body, down);
        survey.block.height += block.height;
        survey.block.width += block.width;
        top = float_min(top, vec3_dot(body->position, down));
        bottom = float_max(bottom, vec3_dot(body->position, down));
        survey.last.substeps =
            last->substeps > survey.last.substeps ? last->substeps : survey.last.substeps;
        if (bodies->flags.items[ids[i]] & BODY_JOINTED)
            survey.last.joint_stiffness =
                float_max(survey.last.joint_stiffness, last->joint_stiffness);
        survey.last.weight = float_max(survey.last.weight, last->weight);
        survey.last.load = float_max(survey.last.load, last->load);
    }
    survey.height = bottom - top;
    survey.block.height /= (float)island->body_count;
    survey.block.width /= (float)island->body_count;
    return survey;
}

typedef struct {
    float greatest;  // m/s^2, that any contact expects
    float weighted;  // N m/s^2: the sum of each one's times its force, up to the whole weight
} Loads;

/// Also sums up the island's impacts.
static Loads survey_contacts(const Islands *islands, Island *island, float weight) {
    Loads loads = {0};
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(islands, island, i);
        loads.greatest = float_max(loads.greatest, contact->expected_load);
        loads.weighted += contact->expected_load * float_min(contact->force, weight);
        island->impact_speed = float_max(island->impact_speed, contact->speed);
        island->impact_weights += impact_weight(contact->speed);
        island->impact_count += contact->speed > 0;
    }
    return loads;
}

/// No load has been measured in a new island, so it is taken for a stack. That is as tall as the
/// island is, or as long as its paths to the ground are if it has few loops, as an arch has.
static void foresee_loads(Loads *loads, const Survey *survey, const Island *island, float gravity) {
    float loops = float_max((float)island->contact_count - (float)island->body_count, 0);
    float path = (float)island->body_count / (loops + 1),
          blocks = float_max(survey->height / survey->block.height, loops > 0 ? path : 0);
    float load = LOAD_HEADROOM * 2 * gravity * blocks;
    loads->greatest = float_max(loads->greatest, load);
    loads->weighted = float_max(loads->weighted, 0.25f * blocks * load * survey->weight);
}

static float allowed_sag(const Survey *survey) {
    return float_min(SAG_SHARE * survey->block.height, MAX_SAG);
}

/// By virtual work, springs that each sag by s under a force F lower the centre of mass by the sum
/// of F s over the weight. Along an arch that adds up to enough to bring it down. Only `lasting`
/// of the greatest load counts.
static float stiffness_to_keep_shape(const Survey *survey, Loads loads, float lasting,
                                     float weight) {
    if (loads.weighted == 0 || weight == 0) return 0;
    float share = float_min(lasting / loads.greatest, 1);
    return share * share * loads.weighted
           / (weight * (allowed_sag(survey) + SETTLEMENT_SHARE * survey->height));
}

/// A column of n blocks of height t and width a, on springs of angular frequency w, buckles under
/// its own weight unless w^2 exceeds about n^3 g t / a^2 (after Greenhill, 1881). The load at its
/// foot is 2 n g; a heap with much less is not standing but falling.
static float stiffness_to_stand(const Survey *survey, float gravity, float load) {
    const Block *block = &survey->block;
    float blocks = survey->height / block->height;
    float buckling = float_min(gravity * blocks, load) * blocks * blocks * block->height
                     / (block->width * block->width);
    return BUCKLING_SAFETY * buckling;
}

/// The springs throw a heavy body back off a light one that it pins, so it needs the impact solver
/// more than its speed says. The passes that it takes go with the root of the ratio.
static float pin_weight(float speed, float ratio) {
    if (speed < SURE_BOUNCE_SPEED || ratio < PIN_RATIO) return 0;
    return impact_weight(speed) * sqrtf(ratio / SUDDEN_MASS_RATIO);
}

void substeps_survey(const Step *step, const Bodies *bodies, Islands *islands, BodyHistory *history,
                     Island *island) {
    const BodyId *ids = island_bodies(islands, island);
    if (island_constraint_work(island) == 0) {
        history[ids[0]].load = 0;
        island->substeps = 1;
        return;
    }
    Survey survey = survey_bodies(step, bodies, islands, history, island);
    float gravity = vec3_length(vec3_from_public(step->settings.gravity));
    Loads loads = survey_contacts(islands, island, survey.weight);
    if (survey.last.substeps == 0 && island->contact_count > 0)
        foresee_loads(&loads, &survey, island, gravity);
    float load = float_max(loads.greatest, (1 - LOAD_DECAY * step->seconds) * survey.last.load);
    float for_joints = mechanisms_survey(step, bodies, islands, island);
    // A contact that a motor is closing has yet to bear it.
    if (island->impact_speed > 0)
        load = float_max(load, island->drive_force * survey.most_inverse_mass);
    load = float_min(load, LASTING_WEIGHTS * (survey.weight + island->drive_force)
                               * survey.most_inverse_mass);
    for (size_t i = 0; i < island->body_count; i++) {
        history[ids[i]].load = 0;
        history[ids[i]].weight = survey.weight;
    }
    // On every body, it would pass to each heap that one of them rolls into.
    history[survey.heaviest - bodies->items].load = load;
    island->weight = survey.weight + island->drive_force;
    island->has_lost_weight = survey.last.weight > SUDDEN_MASS_RATIO * island->weight;

    // A spring sags by its load over w^2.
    island->needed_stiffness = float_max(
        load / allowed_sag(&survey), stiffness_to_stand(&survey, gravity, LOAD_HEADROOM * load));
    island->needed_stiffness = float_max(
        island->needed_stiffness, stiffness_to_keep_shape(&survey, loads, load, island->weight));
    if (island->joint_count > 0) {
        // A number of substeps that rose and fell with a swing would pump it.
        float needed =
            float_max(for_joints, (1 - LOAD_DECAY * step->seconds) * survey.last.joint_stiffness);
        for (size_t i = 0; i < island->body_count; i++) history[ids[i]].joint_stiffness = needed;
        island->needed_stiffness = float_max(island->needed_stiffness, needed);
    }
    island->substeps = step->settings.iterations;
    island->mass_ratio = survey.most_inverse_mass / survey.heaviest->inverse_mass;
    island->pin_weight = pin_weight(vec3_length(survey.heaviest->velocity), island->mass_ratio);
    island->is_settling = survey.is_settling;
    island->last_substeps = survey.last.substeps;
}
