#include "server/game/modes/falls.h"

#include <assert.h>

#include "common/base/memory.h"
#include "server/game/modes/ties.h"
#include "server/scene/convert.h"

#define MOVING_SPEED 0.05f     // m/s, or rad/s
#define SPENT_SHOT_SPEED 1.0f  // m/s; a slower shot is only in the way
#define COS_TOPPLED 0.766f     // of 40 degrees
#define COS_HALF_TOPPLED 0.94f

enum {
    MAX_NEIGHBOURS = 8,
    ACTIVE_TICKS = 30,  // for which a tag stays active once its body stops
    IMPACT_PASSES = 4,  // an impact can cross several bodies in one step, in any order
};

static_assert(MAX_BODIES - 1 <= UINT16_MAX, "a neighbour's id has 16 bits");

// In this order: the first three can be tagged.
typedef enum {
    TRACK_STANDING,
    TRACK_FALLEN,   // what stood on it may still follow
    TRACK_DEBRIS,   // fallen, and tagged by another player since
    TRACK_IGNORED,  // static or kinematic, lost by itself, a prop, or a scene's own shot
    TRACK_SHOT,
} TrackState;

struct TrackedBody {
    uint32_t hit;                     // that its tag stems from, counted from 1; 0 for no tag
    uint32_t active_until, moved_at;  // on the clock of `now`
    ScorerId scorer;
    uint32_t blast_hit;  // the tag that it burst or was set off with, which its blast passes on
    ScorerId blast_scorer;
    uint8_t state, next_neighbour;
    Pose start;  // of its centre; it follows until the body is tagged, so settling is no fall
    float min_distance;                   // m; a shorter way from `start` is never a fall
    uint16_t neighbours[MAX_NEIGHBOURS];  // that it last pressed on; its own id for none
};

/// How a body stopped standing.
struct FallEvent {
    uint64_t tick;  // 0 while it stands
    ScorerId scorer;
    bool is_fall;  // or else it left the world by itself
};

// ---- What a fall is ----

/// From end to end, along a unit `direction` in the shape's own axes.
static float extent_along(const tp_shape *shape, Vec3 direction) {
    return shape_reach(*shape, direction) + shape_reach(*shape, vec3_negate(direction));
}

static Pose centre_pose_of(const Game *game, EntityId id) {
    return entity_centre_pose(&game->entities.items[id], game_entity_state(game, id).pose);
}

static bool has_fallen(const TrackedBody *tracked, const tp_shape *shape, Pose pose, Vec3 up) {
    Vec3 way = vec3_sub(pose.position, tracked->start.position);
    if (vec3_dot(way, way) < tracked->min_distance * tracked->min_distance
        && fabsf(quat_dot(pose.orientation, tracked->start.orientation)) > COS_HALF_TOPPLED)
        return false;

    Vec3 own_up = quat_unrotate(tracked->start.orientation, up), size = shape_extent(*shape);
    if (-vec3_dot(way, up) > 0.5f * extent_along(shape, own_up)) return true;
    if (vec3_length(way) > float_max(size.x, float_max(size.y, size.z))) return true;
    if (shape->kind == TP_SPHERE) return false;
    bool can_roll = shape->kind == TP_CAPSULE || shape->kind == TP_CYLINDER;
    Vec3 axis = can_roll ? vec3(0, 1, 0) : own_up;  // rolling is not toppling
    return vec3_dot(quat_rotate(pose.orientation, axis),
                    quat_rotate(tracked->start.orientation, axis))
           < COS_TOPPLED;
}

static void count_event(Falls *falls, const FallEvent *event) {
    if (!event->is_fall) {
        falls->total--;
        return;
    }
    falls->count++;
    array_push(&falls->latest, event->scorer);
}

/// It is a fall if the body is tagged.
static void record_event(Falls *falls, TrackedBody *tracked) {
    FallEvent *event = &falls->events[tracked - falls->bodies];
    *event = (FallEvent){falls->tick, tracked->scorer, tracked->hit > 0};
    tracked->state = event->is_fall ? TRACK_FALLEN : TRACK_IGNORED;
    count_event(falls, event);
}

// ---- Tags ----

static bool is_active(const Falls *falls, const TrackedBody *tracked) {
    return tracked->active_until >= falls->now;
}

/// An active tag beats one that is not, and otherwise the later hit wins.
static bool outranks(const Falls *falls, const TrackedBody *source, const TrackedBody *target) {
    if (source->hit == 0 || target->hit == 0) return source->hit > 0;
    bool is_source_active = is_active(falls, source);
    return is_source_active != is_active(falls, target) ? is_source_active
                                                        : source->hit > target->hit;
}

static void pass_tag(Falls *falls, const TrackedBody *source, EntityId id) {
    TrackedBody *target = &falls->bodies[id];
    if (target->state == TRACK_FALLEN && target->scorer != source->scorer)
        target->state = TRACK_DEBRIS;
    target->hit = source->hit;
    target->scorer = source->scorer;
    if (is_active(falls, source) && !is_active(falls, target)) target->active_until = falls->now;
    if (target->state == TRACK_STANDING) array_push(&falls->spreading, id);
}

/// Returns whether the tag passed.
static bool tag_by_impact(Falls *falls, EntityId from, EntityId to) {
    TrackedBody *source = &falls->bodies[from], *target = &falls->bodies[to];
    if (!is_active(falls, source) || target->state > TRACK_DEBRIS) return false;
    if (source->state == TRACK_SHOT && source->hit == 0) source->hit = ++falls->hits;
    if (!outranks(falls, source, target)) return false;
    pass_tag(falls, source, to);
    return true;
}

/// Between bodies that rest on each other. An active tag is replaced only from below.
static void tag_neighbour(Falls *falls, EntityId from, EntityId to) {
    const TrackedBody *source = &falls->bodies[from], *target = &falls->bodies[to];
    if (target->state != TRACK_STANDING || target->moved_at != falls->now
        || source->state == TRACK_DEBRIS || !outranks(falls, source, target))
        return;
    float rise = vec3_dot(vec3_sub(target->start.position, source->start.position), falls->up);
    if (!is_active(falls, target) || rise > 0.5f * target->min_distance)
        pass_tag(falls, source, to);
}

/// Through a joint, even one that has broken, since that may be what set the body free.
static void tag_joined(Falls *falls, EntityId from, EntityId to) {
    if (from == NO_ENTITY || to == NO_ENTITY) return;
    const TrackedBody *source = &falls->bodies[from], *target = &falls->bodies[to];
    if (target->state == TRACK_STANDING && target->moved_at == falls->now
        && outranks(falls, source, target))
        pass_tag(falls, source, to);
}

/// The same through a bond, whose two sides raise no contact while it holds.
static void tag_bonded(Falls *falls, EntityId from, EntityId to) {
    if (falls->bodies[from].state != TRACK_DEBRIS) tag_joined(falls, from, to);
}

static void add_neighbour(TrackedBody *tracked, EntityId id) {
    for (int i = 0; i < MAX_NEIGHBOURS; i++)
        if (tracked->neighbours[i] == id) return;
    tracked->neighbours[tracked->next_neighbour++ % MAX_NEIGHBOURS] = (uint16_t)id;
}

// ---- One step ----

static void track_spawned(Falls *falls, const Game *game, const EntityIds *ids,
                          const ScorerId scorers[MAX_PLAYERS]) {
    for (size_t i = 0; i < ids->count; i++) {
        if (ids->items[i] < game->body_count) continue;
        const Shot *shot = game_shot(game, ids->items[i]);
        TrackedBody *tracked = &falls->bodies[ids->items[i]];
        *tracked = (TrackedBody){.state = TRACK_IGNORED};
        if (!shot || shot->firing.owner >= MAX_PLAYERS) continue;
        *tracked = (TrackedBody){
            .state = TRACK_SHOT, .scorer = scorers[shot->firing.owner], .active_until = falls->now};
    }
}

static void tag_impacts(Falls *falls, const Game *game) {
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(game->world, &count);
    bool has_passed = true;
    for (int pass = 0; pass < IMPACT_PASSES && has_passed; pass++) {
        has_passed = false;
        for (size_t i = 0; i < count; i++) {
            const tp_contact_event *event = &events[pass % 2 ? count - 1 - i : i];
            if (event->a.generation == 0) continue;  // the ground
            EntityId a = (EntityId)event->user_data_a, b = (EntityId)event->user_data_b;
            has_passed |= tag_by_impact(falls, a, b) || tag_by_impact(falls, b, a);
            if (pass > 0 || falls->bodies[a].state != TRACK_STANDING
                || falls->bodies[b].state != TRACK_STANDING)
                continue;
            add_neighbour(&falls->bodies[a], b);
            add_neighbour(&falls->bodies[b], a);
        }
    }
}

/// Whatever hits a lit body later, its blast counts for whoever set it off.
static void tag_sources(Falls *falls, const Game *game) {
    for (size_t i = 0; i < game->blasts.count; i++) {
        TrackedBody *source = &falls->bodies[game->blasts.items[i].source];
        if (source->state != TRACK_SHOT) continue;
        source->blast_hit = source->hit = ++falls->hits;
        source->blast_scorer = source->scorer;
    }
    for (size_t i = 0; i < game->explosives.ignitions.count; i++) {
        Ignition ignition = game->explosives.ignitions.items[i];
        TrackedBody *lit = &falls->bodies[ignition.id], *source = &falls->bodies[ignition.source];
        lit->blast_hit = lit == source ? lit->hit : source->blast_hit;
        lit->blast_scorer = lit == source ? lit->scorer : source->blast_scorer;
    }
}

static void tag_blasts(Falls *falls, const Game *game) {
    tag_sources(falls, game);
    for (size_t i = 0; i < game->pushes.count; i++) {
        EntityId id = game->pushes.items[i].before.id;
        const TrackedBody *source = &falls->bodies[game->pushes.items[i].source];
        if (source->blast_hit == 0 || falls->bodies[id].state > TRACK_DEBRIS) continue;
        pass_tag(falls, &(TrackedBody){source->blast_hit, .scorer = source->blast_scorer}, id);
        falls->bodies[id].active_until = falls->now + 1;  // it moves in the next step
    }
    for (size_t i = 0; i < game->blasts.count; i++) {
        TrackedBody *source = &falls->bodies[game->blasts.items[i].source];
        if (source->blast_hit == 0) continue;
        source->hit = source->blast_hit;
        source->scorer = source->blast_scorer;
    }
}

static bool exceeds(tp_vec3 v, float speed) {
    return v.x * v.x + v.y * v.y + v.z * v.z > speed * speed;
}

/// What starts to move looks among its neighbours for the cause.
static void tag_moving(Falls *falls, const Joints *joints) {
    for (size_t i = 0; i < falls->moved.count; i++) {
        const tp_body_state *body = &falls->moved.items[i];
        EntityId id = (EntityId)body->user_data;
        TrackedBody *tracked = &falls->bodies[id];
        if (tracked->state == TRACK_SHOT && exceeds(body->velocity, SPENT_SHOT_SPEED))
            tracked->active_until = falls->now + 1;
        if (tracked->state > TRACK_DEBRIS
            || !(exceeds(body->velocity, MOVING_SPEED)
                 || exceeds(body->angular_velocity, MOVING_SPEED)))
            continue;
        bool has_cause = tracked->hit > 0 && tracked->moved_at + 1 == falls->now;
        tracked->moved_at = falls->now;
        if (has_cause || tracked->state != TRACK_STANDING || falls->hits == 0) continue;
        for (int n = 0; n < MAX_NEIGHBOURS; n++) tag_neighbour(falls, tracked->neighbours[n], id);
        for (JointId j = joints_first(joints, id); j != NO_JOINT; j = joints_next(joints, j, id))
            tag_joined(falls, joint_other(&joints->items[j], id), id);
        for (uint32_t n = falls->bonded.starts[id]; n < falls->bonded.starts[id + 1]; n++)
            tag_bonded(falls, falls->bonded.others[n], id);
        if (tracked->hit > 0) array_push(&falls->spreading, id);
    }
}

/// It ends, because a tag is only ever replaced by one that outranks it.
static void spread_tags(Falls *falls, const Joints *joints) {
    while (falls->spreading.count > 0) {
        EntityId id = array_pop(&falls->spreading);
        if (falls->bodies[id].moved_at != falls->now) continue;
        for (int n = 0; n < MAX_NEIGHBOURS; n++)
            tag_neighbour(falls, id, falls->bodies[id].neighbours[n]);
        for (JointId j = joints_first(joints, id); j != NO_JOINT; j = joints_next(joints, j, id))
            tag_joined(falls, id, joint_other(&joints->items[j], id));
        for (uint32_t n = falls->bonded.starts[id]; n < falls->bonded.starts[id + 1]; n++)
            tag_bonded(falls, id, falls->bonded.others[n]);
    }
}

static void find_falls(Falls *falls, const Game *game) {
    for (size_t i = 0; i < falls->moved.count; i++) {
        const tp_body_state *body = &falls->moved.items[i];
        TrackedBody *tracked = &falls->bodies[body->user_data];
        if (tracked->hit > 0 && tracked->moved_at == falls->now)
            tracked->active_until = falls->now + ACTIVE_TICKS;
        if (tracked->state != TRACK_STANDING) continue;
        const Entity *entity = &game->entities.items[body->user_data];
        Pose pose = entity_centre_pose(entity, entity_state_of(body).pose);
        if (tracked->hit == 0)
            tracked->start = pose;
        else if (!falls->is_tied[body->user_data] && !falls->is_machinery[body->user_data]
                 && has_fallen(tracked, &entity->shape, pose, falls->up))
            record_event(falls, tracked);
    }
}

/// After a rewind and a change, the later falls no longer hold. The tags are kept, so that the same
/// fall is credited in the same way.
static void forget_later_falls(Falls *falls, const Game *game,
                               const ScorerId scorers[MAX_PLAYERS]) {
    falls->now += ACTIVE_TICKS + 1;  // no tag stays active
    track_spawned(falls, game, &game->entities.live_props, scorers);
    track_spawned(falls, game, &game->entities.live_shots, scorers);
    track_spawned(falls, game, &game->entities.removed, scorers);
    for (EntityId id = 0; id < game->body_count; id++) {
        TrackedBody *tracked = &falls->bodies[id];
        if (falls->events[id].tick >= game->tick) {
            falls->events[id] = (FallEvent){0};
            tracked->state = TRACK_STANDING;
        }
        if (tracked->hit == 0 && game->entities.items[id].is_alive)
            tracked->start = centre_pose_of(game, id);
    }
}

void falls_observe(Falls *falls, const Game *game, const ScorerId scorers[MAX_PLAYERS]) {
    falls->now++;
    bool is_rewound = game->tick <= falls->furthest;
    if (is_rewound) forget_later_falls(falls, game, scorers);
    size_t bonds = tp_world_bond_count(game->world);
    if (is_rewound || game->joints.ended.count > 0
        || (game->joints.count > 0 && bonds != falls->whole_bonds))
        ties_find(game, TIES_WHOLE, falls->is_tied);
    falls->whole_bonds = bonds;
    falls->tick = falls->furthest = game->tick;
    array_clear(&falls->latest);
    array_clear(&falls->undone);
    array_reserve(&falls->moved, game->entities.count);
    falls->moved.count =
        tp_world_moved_bodies(game->world, falls->moved.items, game->entities.count);

    track_spawned(falls, game, &game->entities.spawned, scorers);
    tag_impacts(falls, game);
    tag_blasts(falls, game);
    tag_moving(falls, &game->joints);
    spread_tags(falls, &game->joints);
    find_falls(falls, game);
    for (size_t i = 0; i < game->entities.removed.count; i++) {
        EntityId id = game->entities.removed.items[i];
        if (falls->bodies[id].state == TRACK_STANDING && !falls->is_machinery[id])
            record_event(falls, &falls->bodies[id]);
    }
}

// ---- After a jump ----

static void undo_event(Falls *falls, const FallEvent *event) {
    if (!event->is_fall) {
        falls->total++;
        return;
    }
    falls->count--;
    array_push(&falls->undone, event->scorer);
}

void falls_seek(Falls *falls, const Game *game) {
    array_clear(&falls->latest);
    array_clear(&falls->undone);
    for (const FallEvent *event = falls->events; event < falls->events + game->body_count;
         event++) {
        if (event->tick > falls->tick && event->tick <= game->tick) count_event(falls, event);
        if (event->tick > game->tick && event->tick <= falls->tick) undo_event(falls, event);
    }
    falls->tick = game->tick;
}

// ---- Saving ----

SavedFalls falls_save(const Falls *falls, const Game *game) {
    SavedFalls saved = {.fallen = falls->count};
    for (EntityId id = 0; id < falls->first_prop; id++) {
        if (!game_has_body(game, id)) continue;
        const TrackedBody *tracked = &falls->bodies[id];
        // After a rewind, a body is tracked as it will be at the furthest tick.
        bool has_fallen = tracked->state != TRACK_STANDING && falls->events[id].tick <= falls->tick;
        bool is_lit = tracked->blast_hit > 0
                      && explosives_describe(&game->explosives, id, game->tick).fuse > 0;
        if (tracked->hit > 0)
            array_push(&saved.tags, (SavedTag){saved.first_prop,
                                               is_lit ? tracked->blast_scorer : tracked->scorer,
                                               has_fallen, tracked->start});
        saved.first_prop++;
    }
    return saved;
}

void falls_restore(Falls *falls, const SavedFalls *saved, size_t scorer_count) {
    for (; falls->first_prop > saved->first_prop; falls->first_prop--) {
        TrackedBody *prop = &falls->bodies[falls->first_prop - 1];
        falls->total -=
            prop->state == TRACK_STANDING && !falls->is_machinery[falls->first_prop - 1];
        prop->state = TRACK_IGNORED;
    }
    falls->hits = 1;
    for (size_t i = 0; i < saved->tags.count; i++) {
        const SavedTag *tag = &saved->tags.items[i];
        if (tag->body >= falls->first_prop || tag->scorer > scorer_count) continue;
        TrackedBody *tracked = &falls->bodies[tag->body];
        if (tracked->state != TRACK_STANDING) continue;
        tracked->hit = tracked->blast_hit = falls->hits;
        tracked->scorer = tracked->blast_scorer = tag->scorer;
        tracked->active_until = falls->now + 1;  // and for longer if it moves
        if (tag->has_fallen)
            tracked->state = TRACK_FALLEN;
        else
            tracked->start = tag->start;
        falls->total -= tag->has_fallen;
    }
    falls->count = saved->fallen;
    falls->total += saved->fallen;
}

// ---- Creating ----

void falls_create(Falls *falls, const Game *game) {
    assert(game->body_count <= MAX_BODIES);
    *falls =
        (Falls){.bodies = memory_allocate(game->body_count + MAX_REUSED_IDS, sizeof(TrackedBody)),
                .events = memory_allocate(game->body_count, sizeof(FallEvent)),
                .is_tied = memory_allocate(game->body_count, sizeof(bool)),
                .is_machinery = memory_allocate(game->body_count, sizeof(bool)),
                .first_prop = game->body_count,
                .tick = game->tick,
                .bonded = bonded_create(game),
                .whole_bonds = tp_world_bond_count(game->world),
                .up = vec3_normalise_or(vec3_negate(game->world_settings.gravity), vec3(0, 1, 0)),
                .now = 1};
    ties_find(game, TIES_WHOLE, falls->is_tied);
    ties_find(game, TIES_UNBREAKABLE, falls->is_machinery);
    for (EntityId id = 0; id < game->entities.count; id++) {
        const Entity *entity = &game->entities.items[id];
        TrackedBody *tracked = &falls->bodies[id];
        if (!entity_is_dynamic(entity) || game_shot(game, id)) {
            tracked->state = TRACK_IGNORED;
            continue;
        }
        Vec3 size = shape_extent(entity->shape);
        tracked->start = centre_pose_of(game, id);
        // A hull may be thinner than it is along any of its own axes.
        float height =
            extent_along(&entity->shape, quat_unrotate(tracked->start.orientation, falls->up));
        tracked->min_distance =
            0.5f * float_min(float_min(size.x, height), float_min(size.y, size.z));
        for (int n = 0; n < MAX_NEIGHBOURS; n++) tracked->neighbours[n] = (uint16_t)id;
        falls->total += !falls->is_machinery[id];
    }
}

void falls_destroy(Falls *falls) {
    free(falls->bodies);
    free(falls->events);
    free(falls->is_tied);
    free(falls->is_machinery);
    bonded_destroy(&falls->bonded);
    array_free(&falls->latest);
    array_free(&falls->undone);
    array_free(&falls->moved);
    array_free(&falls->spreading);
    *falls = (Falls){0};
}
