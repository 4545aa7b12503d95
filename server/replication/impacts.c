#include "server/replication/impacts.h"

#include <assert.h>

#include "server/scene/convert.h"
#include "server/scene/shape.h"

#define LEAST_APPROACH 0.5f  // m/s; bodies that merely begin to lean on each other make no sound
#define SHOT_WEIGHT 400.0f   // against a body's impact of the same impulse
#define BLAST_WEIGHT 1e7f    // for each m^3
#define BREAK_WEIGHT 4000.0f
#define CRACK_WEIGHT 1000.0f      // for each dm^2
#define LEAST_BREAK_IMPULSE 1.0f  // N s; a torque alone may break a joint
#define OWN_WEIGHT 1e4f
#define NEAR_DISTANCE_SQUARED 9.0f  // m^2, within which nearer is no louder

typedef struct {
    KeptImpact *items;
    uint32_t count, weakest;
} Strongest;

static bool would_keep(const Strongest *kept, float weight) {
    return kept->count < KEPT_IMPACTS || weight > kept->items[kept->weakest].weight;
}

static void keep(Strongest *kept, Impact impact, float weight, uint32_t owner) {
    if (!would_keep(kept, weight)) return;
    kept->items[kept->count < KEPT_IMPACTS ? kept->count++ : kept->weakest] =
        (KeptImpact){impact_encode(&impact), impact.position, weight, owner};
    if (kept->count < KEPT_IMPACTS) return;
    for (uint32_t i = 0; i < KEPT_IMPACTS; i++)
        if (kept->items[i].weight < kept->items[kept->weakest].weight) kept->weakest = i;
}

/// Of the entity's material at `point`, before the step.
static Vec3 velocity_before(const NetSnapshot *snapshot, const Game *game, EntityId id,
                            Vec3 point) {
    const Shot *shot = game_shot(game, id);
    if (shot && shot->birth_tick >= snapshot->game_tick) {
        ShotSpec spec = game_shot_spec(game, shot->firing.type);
        return shot_muzzle_velocity(&spec, shot->firing.camera.orientation);
    }
    uint32_t slot = snapshot_moving_slot(snapshot, id);
    if (slot == NO_SLOT) return vec3(0, 0, 0);
    const MotionState *motion = &snapshot->states[slot].motion;
    return vec3_add(motion->velocity,
                    vec3_cross(motion->spin, vec3_sub(point, motion->pose.position)));
}

/// A compound with no sound of its own has that of its first part.
static MaterialKind sound_of(const Entity *entity) {
    if (entity->finish.sound != MATERIAL_NONE || entity->shape.kind != TP_COMPOUND)
        return entity->finish.sound;
    size_t count;
    return part_material(tp_shape_parts(entity->shape, &count));
}

/// Of two that meet, the one that is heard: whichever rings more, unless rubber muffles it.
static MaterialKind sound_between(const Game *game, tp_body a, uint64_t id_a, uint64_t id_b) {
    static const int rank[MATERIAL_KIND_COUNT] = {
        [MATERIAL_STONE] = 1, [MATERIAL_BRICK] = 2, [MATERIAL_WOOD] = 3,  [MATERIAL_ICE] = 4,
        [MATERIAL_STEEL] = 5, [MATERIAL_GLASS] = 6, [MATERIAL_RUBBER] = 7};
    MaterialKind first = a.generation == 0 ? MATERIAL_NONE : sound_of(&game->entities.items[id_a]);
    MaterialKind second = sound_of(&game->entities.items[id_b]);
    return rank[first] > rank[second] ? first : second;
}

static void consider(Strongest *kept, const tp_contact_event *event, const Game *game,
                     const NetSnapshot *snapshot) {
    bool is_on_ground = event->a.generation == 0;
    EntityId a = (EntityId)event->user_data_a, b = (EntityId)event->user_data_b;
    const Shot *shot = game_shot(game, b);
    if (!shot && !is_on_ground) shot = game_shot(game, a);
    float weight = event->impulse * (shot ? SHOT_WEIGHT : 1);
    if (!would_keep(kept, weight)) return;

    Vec3 point = vec3_from_physics(event->point);
    Vec3 closing =
        vec3_sub(is_on_ground ? vec3(0, 0, 0) : velocity_before(snapshot, game, a, point),
                 velocity_before(snapshot, game, b, point));
    if (vec3_dot(closing, vec3_from_physics(event->normal)) < LEAST_APPROACH) return;
    bool is_on_terrain =
        !is_on_ground && a < game->entities.count && game->entities.items[a].shape.kind == TP_MESH;
    uint32_t kind = is_on_ground || is_on_terrain ? IMPACT_GROUND : IMPACT_BODIES;
    if (shot) kind = shot->firing.type;
    MaterialKind material = sound_between(game, event->a, a, b);
    keep(kept, (Impact){kind, point, .impulse = event->impulse, .material = material}, weight,
         shot ? shot->firing.owner : NO_PLAYER);
}

static bool is_same_bond(const tp_bond *a, const tp_bond *b) {
    return a->b.generation == b->b.generation && a->user_data_a == b->user_data_a
           && a->user_data_b == b->user_data_b && a->face == b->face;
}

/// Those that the last tick's blasts broke after its step are listed again, ahead of the new ones.
static void note_broken_bonds(RecentImpacts *impacts, const Game *game) {
    size_t count;
    const tp_bond *bonds = tp_world_broken_bonds(game->world, &count);
    size_t first = count;
    while (first > 0 && !is_same_bond(&bonds[first - 1], &impacts->last_broken)) first--;
    for (size_t i = first; i < count; i++)
        cracks_add(&impacts->cracks, vec3_from_physics(bonds[i].point), bonds[i].area,
                   sound_between(game, bonds[i].a, bonds[i].user_data_a, bonds[i].user_data_b));
    impacts->last_broken = count > 0 ? bonds[count - 1] : (tp_bond){0};
}

/// One to a tick leaves room in an update for the thuds. Two keep a long queue within half a
/// second.
static void release_cracks(Strongest *kept, Cracks *cracks) {
    Impact crack;
    for (int due = cracks->count > MAX_WAITING_CRACKS / 4 ? 2 : 1; due > 0; due--)
        if (cracks_take(cracks, &crack)) keep(kept, crack, crack.impulse * CRACK_WEIGHT, NO_PLAYER);
}

void impacts_gather(RecentImpacts *impacts, const TickResult *tick_result,
                    const NetSnapshot *snapshot) {
    impacts->counts[snapshot->tick % 2] = 0;
    if (tick_result->change == TICK_JUMPED) {
        impacts->cracks.count = 0;
        impacts->last_broken = (tp_bond){0};
    }
    if (tick_result->change != TICK_STEPPED) return;
    const Game *game = tick_result->game;
    Strongest kept = {.items = impacts->items[snapshot->tick % 2]};
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(game->world, &count);
    for (size_t i = 0; i < count; i++) consider(&kept, &events[i], game, snapshot);
    for (size_t i = 0; i < game->blasts.count; i++) {
        const Blast *blast = &game->blasts.items[i];
        const Shot *shot = game_shot(game, blast->source);
        float size = blast->spec.radius * blast->spec.radius * blast->spec.radius;
        keep(&kept, (Impact){IMPACT_BLAST, blast->centre, .impulse = size}, size * BLAST_WEIGHT,
             shot ? shot->firing.owner : NO_PLAYER);
    }
    for (size_t i = 0; i < game->joints.ended.count; i++) {
        const JointEnd *end = &game->joints.ended.items[i];
        float impulse = float_max(end->force * TICK_SECONDS, LEAST_BREAK_IMPULSE);
        if (game->joints.items[end->id].status == JOINT_BROKEN)
            keep(&kept, (Impact){IMPACT_BREAK, end->point, .impulse = impulse},
                 impulse * BREAK_WEIGHT, NO_PLAYER);
    }
    note_broken_bonds(impacts, game);
    release_cracks(&kept, &impacts->cracks);
    impacts->counts[snapshot->tick % 2] = kept.count;
}

void impacts_choose(const RecentImpacts *impacts, ImpactListener listener, uint32_t limit,
                    Update *update) {
    assert(limit > 0 && limit <= MAX_IMPACTS);
    float loudness[MAX_IMPACTS] = {0};  // of those chosen, the loudest first
    uint32_t count = 0;
    for (uint32_t age = 0; age < 2; age++) {
        size_t list = (listener.tick + age) % 2;
        for (uint32_t i = 0; i < impacts->counts[list]; i++) {
            const KeptImpact *impact = &impacts->items[list][i];
            Vec3 offset = vec3_sub(impact->position, listener.position);
            float heard = impact->weight * (impact->owner == listener.player ? OWN_WEIGHT : 1)
                          / (vec3_dot(offset, offset) + NEAR_DISTANCE_SQUARED);
            if (heard <= loudness[limit - 1]) continue;
            uint32_t place = count < limit ? count++ : count - 1;
            for (; place > 0 && loudness[place - 1] < heard; place--) {
                loudness[place] = loudness[place - 1];
                update->impacts[place] = update->impacts[place - 1];
            }
            loudness[place] = heard;
            update->impacts[place] = impact->code;
            update->impacts[place].age = age;
        }
    }
    update->impact_count = count;
}
