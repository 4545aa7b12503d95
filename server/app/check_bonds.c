#include "server/app/check_bonds.h"

#include "common/base/memory.h"
#include "server/game/bonds.h"
#include "server/game/game.h"

#define MARGIN 1.25f  // of the mortar that is tried next, over the stress that broke the last

enum { MIN_STEPS = 6, MAX_STEPS = 120, MAX_TRIALS = 10 };

/// The bodies that are one piece as the scene begins.
typedef struct {
    Collapse collapse;  // whose `share` is 0 if it holds
    float mortar;       // Pa: the least that its bodies have in the next trial
    bool has_broken;    // in this trial
} Structure;

typedef struct {
    Scene scene;             // borrows all but its bodies
    uint32_t *structure_of;  // by body: 1 + its index, or 0
    ARRAY(Structure) structures;
} Trials;

static void find_structures(Trials *trials, const Game *game, BondFaults *faults) {
    tp_body *members = memory_allocate(game->body_count, sizeof *members);
    for (EntityId id = 0; id < game->body_count; id++) {
        const Entity *entity = &game->entities.items[id];
        if (entity->mortar == 0 || !entity_is_dynamic(entity) || trials->structure_of[id] > 0)
            continue;
        size_t count = tp_body_list_piece(game->world, entity->body, members, game->body_count);
        if (count > 0)
            array_push(&trials->structures, (Structure){0});
        else if (faults->idle_count++ < LAYOUT_MAX_LISTED)
            faults->idle[faults->idle_count - 1] = id;
        for (size_t i = 0; i < count; i++) {
            tp_body_state member;
            tp_body_get_state(game->world, members[i], &member);
            trials->structure_of[member.user_data] = (uint32_t)trials->structures.count;
        }
    }
    free(members);
}

/// Up, to two significant digits.
static float rounded_up(float pascals) {
    double unit = pow(10, floor(log10((double)pascals)) - 1);
    return (float)(ceil((double)pascals / unit) * unit);
}

/// Only a structure's first break tells of its weight: the rest follow from that.
static void note_break(Trials *trials, const tp_bond *bond) {
    uint32_t body = (uint32_t)bond->user_data_b, number = trials->structure_of[body];
    Structure *structure = number > 0 ? &trials->structures.items[number - 1] : NULL;
    if (!structure || structure->has_broken) return;
    structure->has_broken = true;
    bool is_first = structure->collapse.share == 0;
    if (is_first)
        structure->collapse =
            (Collapse){body, bond_other(bond), bond->point, bond->share, bond->strength, 0};
    float stress = bond->strength * float_max(bond->share, 1);
    float wanted = float_max(MARGIN * stress, 1.5f * structure->mortar);
    structure->mortar = rounded_up(float_clamp(wanted, 1, TP_MAX_MORTAR));
}

/// Returns whether anything broke.
static bool load(Trials *trials, tp_world *world) {
    bool has_broken = false;
    for (size_t i = 0; i < trials->structures.count; i++)
        trials->structures.items[i].has_broken = false;
    for (int step = 0; step < MIN_STEPS || (step < MAX_STEPS && !tp_world_bonds_are_settled(world));
         step++) {
        tp_world_step(world);
        size_t count;
        const tp_bond *broken = tp_world_broken_bonds(world, &count);
        for (size_t i = 0; i < count; i++) note_break(trials, &broken[i]);
        has_broken |= count > 0;
        size_t failed = 0;
        for (size_t i = 0; i < trials->structures.count; i++)
            failed += trials->structures.items[i].has_broken;
        if (failed == trials->structures.count) break;
    }
    return has_broken;
}

/// A static body may carry several structures.
static void strengthen(Trials *trials) {
    float most = 0;
    for (size_t i = 0; i < trials->structures.count; i++)
        most = float_max(most, trials->structures.items[i].mortar);
    for (size_t id = 0; id < trials->scene.bodies.count; id++) {
        float *mortar = &trials->scene.bodies.items[id].def.mortar;
        uint32_t number = trials->structure_of[id];
        if (*mortar > 0)
            *mortar =
                float_max(*mortar, number ? trials->structures.items[number - 1].mortar : most);
    }
}

static void run_trials(Trials *trials, BondFaults *faults) {
    bool has_broken = true;
    for (int trial = 0; trial < MAX_TRIALS && has_broken; trial++) {
        Game game;
        if (!game_create(&game, &trials->scene, (GameOptions){0}, &(Error){0})) return;
        if (trial == 0) find_structures(trials, &game, faults);
        has_broken = trials->structures.count > 0 && load(trials, game.world);
        game_destroy(&game);
        strengthen(trials);
    }
}

BondFaults bonds_check(const Scene *scene) {
    BondFaults faults = {0};
    bool has_mortar = false;
    for (size_t id = 0; id < scene->bodies.count; id++)
        has_mortar |= scene->bodies.items[id].def.mortar > 0;
    if (!has_mortar) return faults;

    Trials trials = {*scene,
                     .structure_of = memory_allocate(scene->bodies.count, sizeof(uint32_t))};
    trials.scene.shots.count = 0;
    trials.scene.bodies = (SceneBodies){0};
    for (size_t id = 0; id < scene->bodies.count; id++) {
        SceneBody body = scene->bodies.items[id];
        body.def.velocity = body.def.angular_velocity = (tp_vec3){0};
        array_push(&trials.scene.bodies, body);
    }
    run_trials(&trials, &faults);
    for (size_t i = 0; i < trials.structures.count; i++) {
        Structure *structure = &trials.structures.items[i];
        if (structure->collapse.share == 0 || faults.collapse_count++ >= LAYOUT_MAX_LISTED)
            continue;
        structure->collapse.enough = structure->has_broken ? 0 : structure->mortar;
        faults.collapses[faults.collapse_count - 1] = structure->collapse;
    }
    array_free(&trials.structures);
    array_free(&trials.scene.bodies);
    free(trials.structure_of);
    return faults;
}
