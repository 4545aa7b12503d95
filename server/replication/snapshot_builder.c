#include "server/replication/snapshot_builder.h"

#include <topple/bonds.h>

#include "common/base/prefetch.h"
#include "server/replication/shapes/shards.h"
#include "server/scene/convert.h"

enum { AHEAD = 8 };  // bodies, to prefetch

#define BRISK_SPEED 2.0f  // m/s
#define WIDE_SIZE 32.0f   // m

// ---- One entity ----

/// Of an entity or a piece, or NO_SLOT.
static inline uint32_t slot_of(const NetSnapshot *snapshot, EntityId id) {
    return id >= FIRST_PIECE_ENTITY ? snapshot->pieces.first_slot + id - FIRST_PIECE_ENTITY
                                    : slot_allocator_slot_of(&snapshot->slots, id);
}

/// Whether the last step changed a velocity by about what its acceleration alone would have. A body
/// that goes briskly up or down has bounced, and will fly on, unless it coasts.
static inline bool is_flying(const SlotState *before, Vec3 velocity) {
    Vec3 gain = vec3_scale(before->traits.acceleration, TICK_SECONDS);
    Vec3 surprise = vec3_sub(velocity, vec3_add(before->motion.velocity, gain));
    float gain_squared = vec3_dot(gain, gain), along = vec3_dot(velocity, gain);
    float damping_squared = 4e-6f * vec3_dot(velocity, velocity);  // a fireball's, in one tick
    float surprise_squared = vec3_dot(surprise, surprise);
    if (before->traits.braking == 0) return surprise_squared < 0.25f * gain_squared;
    return surprise_squared < 0.25f * gain_squared + damping_squared
           || along * along > BRISK_SPEED * BRISK_SPEED * gain_squared;
}

static inline Pose centre_pose(const NetSnapshot *snapshot, const EntityState *state) {
    Pose pose = state->pose;
    if (state->id < snapshot->centres.count)
        pose.position = vec3_add(pose.position,
                                 quat_rotate(pose.orientation, snapshot->centres.items[state->id]));
    return pose;
}

static inline void set_state(NetSnapshot *snapshot, uint32_t slot, const EntityState *state) {
    MotionState motion = {.pose = centre_pose(snapshot, state), .mode = MOTION_RESTING};
    if (state->awake) {
        motion.velocity = state->velocity;
        motion.spin = state->angular_velocity;
        motion.mode =
            is_flying(&snapshot->states[slot], state->velocity) ? MOTION_FLYING : MOTION_SLIDING;
    }
    if (slot_is_shot(slot)) {  // a shot looks the same however it is turned
        motion.pose.orientation = quat_identity();
        motion.spin = vec3(0, 0, 0);
    }
    snapshot_set_motion(snapshot, slot, motion);
}

static ShapeDesc shape_desc_of(const NetSnapshot *snapshot, const Entity *entity) {
    ShapeDesc desc = shape_list_describe(&snapshot->catalogue->list, entity->shape);
    desc.is_static = entity->is_static;
    desc.look = entity->finish.look;
    desc.is_seamless = entity->finish.is_seamless;
    desc.has_colour = entity->colour != NO_COLOUR;
    if (desc.has_colour) desc.colour = entity->colour;
    return desc;
}

static void set_shape(NetSnapshot *snapshot, uint32_t slot, const Game *game, EntityId id) {
    const Entity *entity = &game->entities.items[id];
    ShapeDesc *shape = &snapshot->shapes[slot - FIRST_BODY_SLOT];
    *shape = shape_desc_of(snapshot, entity);
    shape->shard_count = shards_count(&game->entities, id);
    shape->coasts = entity->is_kinematic || joints_mount_body(game, id);
    snapshot_set_traits(snapshot, slot, traits_of_body(shape, &snapshot->world));
}

static void set_shot(NetSnapshot *snapshot, uint32_t slot, const Shot *shot,
                     const EntityState *state) {
    // Clients tell a slot's shots apart by their births, so this one's must follow all that was
    // said of the last.
    bool was_born_earlier =
        shot->birth_tick < snapshot->game_tick && snapshot_ticks_unchanged(snapshot, slot) > 0;
    snapshot->shots[slot - FIRST_SHOT_SLOT] = (SlotShot){*shot, snapshot->tick - was_born_earlier};
    snapshot_set_traits(snapshot, slot, traits_of_shot(shot->firing.type, &snapshot->world));
    snapshot_set_motion(snapshot, slot,
                        (MotionState){.pose = {state->pose.position, quat_identity()},
                                      .velocity = state->velocity,
                                      .mode = MOTION_FLYING});
}

/// For a living shot or prop. If every slot is taken, it goes unseen.
static void add_entity(NetSnapshot *snapshot, const Game *game, const EntityState *state) {
    const Shot *shot = game_shot(game, state->id);
    uint32_t slot = slot_allocator_take(&snapshot->slots, state->id, shot != NULL, snapshot->tick);
    if (slot == NO_SLOT) return;
    if (shot) {
        set_shot(snapshot, slot, shot, state);
    } else {
        set_shape(snapshot, slot, game, state->id);
        set_state(snapshot, slot, state);
    }
}

static void remove_entity(NetSnapshot *snapshot, EntityId id) {
    uint32_t slot = slot_allocator_slot_of(&snapshot->slots, id);
    if (slot == NO_SLOT) return;
    snapshot_empty_slot(snapshot, slot);
    slot_allocator_release(&snapshot->slots, id);
}

// ---- Slow motion and pauses ----
// The snapshot is set to part of the way through the game's last step. Clients need no rule for
// that, since they are sent things that move slowly, or rest.

/// Gives each of `moved` a path that starts where the snapshot has it now.
static void slow_motion_begin(SlowMotion *slow, const NetSnapshot *snapshot,
                              const EntityStates *moved) {
    slow->is_active = true;
    slow->speed = -1;
    for (size_t i = 0; i < moved->count; i++) {
        uint32_t slot = slot_of(snapshot, moved->items[i].id);
        if (slot != NO_SLOT)
            array_push(&slow->paths, (StepPath){slot, .from = snapshot->states[slot].motion.pose});
    }
}

static MotionState motion_along(const StepPath *path, const Traits *traits, float speed,
                                float fraction) {
    const Pose *from = &path->from, *to = &path->to.pose;
    MotionState motion = {.pose = *to, .mode = MOTION_RESTING};
    if (fraction < 1)
        motion.pose = (Pose){vec3_lerp(from->position, to->position, fraction),
                             quat_nlerp(from->orientation, to->orientation, fraction)};
    if (speed <= 0 || path->to.mode == MOTION_RESTING) return motion;

    motion.velocity = vec3_scale(vec3_sub(to->position, from->position), speed * TICKS_PER_SECOND);
    motion.spin = vec3_scale(path->to.spin, speed);
    // A client would let a flight fall at the full rate, and the true one falls at `speed` squared.
    bool is_weightless = vec3_dot(traits->acceleration, traits->acceleration) == 0;
    motion.mode = is_weightless ? path->to.mode : MOTION_SLIDING;
    return motion;
}

/// The paths end where the first call finds their slots.
static void slow_motion_apply(SlowMotion *slow, NetSnapshot *snapshot, float speed,
                              float fraction) {
    if (speed == slow->speed && fraction == slow->fraction) return;
    bool are_new = slow->speed < 0;
    slow->speed = speed;
    slow->fraction = fraction;
    StepPath *paths = slow->paths.items;
    for (size_t i = 0; are_new && i < slow->paths.count; i++)
        paths[i].to = snapshot->states[paths[i].slot].motion;
    for (size_t i = 0; i < slow->paths.count; i++) {
        const Traits *traits = &snapshot->states[paths[i].slot].traits;
        snapshot_set_motion(snapshot, paths[i].slot,
                            motion_along(&paths[i], traits, speed, fraction));
    }
}

/// Puts the game's own states back in the snapshot.
static void slow_motion_end(SlowMotion *slow, NetSnapshot *snapshot) {
    for (size_t i = 0; i < slow->paths.count; i++)
        snapshot_set_motion(snapshot, slow->paths.items[i].slot, slow->paths.items[i].to);
    array_clear(&slow->paths);
    slow->is_active = false;
}

// ---- After a jump, when anything may have changed ----

static bool is_same_shot(const Shot *a, const Shot *b) {
    return a->number == b->number && a->birth_tick == b->birth_tick
           && a->firing.type == b->firing.type && a->firing.owner == b->firing.owner
           && a->firing.fire_id == b->firing.fire_id;
}

/// Whether `id` still names what is in the slot. Props of one shape may stand in for each other.
static bool is_still_in(const NetSnapshot *snapshot, uint32_t slot, const Game *game, EntityId id) {
    if (id >= game->entities.count || !game->entities.items[id].is_alive) return false;
    const Shot *shot = game_shot(game, id);
    if (slot_is_shot(slot))
        return shot && is_same_shot(shot, &snapshot->shots[slot - FIRST_SHOT_SLOT].shot);
    ShapeDesc shape = shape_desc_of(snapshot, &game->entities.items[id]);
    return !shot && shape_desc_is_same(&shape, &snapshot->shapes[slot - FIRST_BODY_SLOT]);
}

static bool is_resting_at(const MotionState *motion, Pose pose) {
    Quat p = motion->pose.orientation, q = pose.orientation;
    return motion->mode == MOTION_RESTING
           && vec3_distance(motion->pose.position, pose.position) == 0 && p.x == q.x && p.y == q.y
           && p.z == q.z && p.w == q.w;
}

/// What is asleep where it was is left alone, so that no client has to be scanned for it.
static void compare_state(NetSnapshot *snapshot, uint32_t slot, const EntityState *state) {
    if (state->awake
        || !is_resting_at(&snapshot->states[slot].motion, centre_pose(snapshot, state)))
        set_state(snapshot, slot, state);
}

static void compare_pieces(SnapshotBuilder *builder, const Game *game) {
    NetSnapshot *snapshot = &builder->snapshot;
    EntityStates *moved = &builder->moved;
    piece_builder_follow_jump(&builder->pieces, snapshot, game, moved);
    size_t awake = 0;
    for (size_t i = 0; i < moved->count; i++) {
        compare_state(snapshot, slot_of(snapshot, moved->items[i].id), &moved->items[i]);
        if (moved->items[i].awake) moved->items[awake++] = moved->items[i];
    }
    moved->count = awake;
}

static void compare_everything(SnapshotBuilder *builder, const Game *game) {
    NetSnapshot *snapshot = &builder->snapshot;
    const SlotAllocator *slots = &snapshot->slots;
    for (EntityId id = slots->body_count; id < slots->body_count + slots->slots.count; id++) {
        uint32_t slot = slot_allocator_slot_of(slots, id);
        if (slot != NO_SLOT && !is_still_in(snapshot, slot, game, id)) remove_entity(snapshot, id);
    }
    array_clear(&builder->moved);
    if (snapshot->pieces.members) compare_pieces(builder, game);
    for (EntityId id = 0; id < game->entities.count; id++) {
        if (!game->entities.items[id].is_alive) {
            remove_entity(snapshot, id);
            continue;
        }
        if (snapshot_is_bonded(snapshot, id)) continue;
        uint32_t slot = slot_allocator_slot_of(slots, id);
        EntityState state = game_entity_state(game, id);
        if (slot == NO_SLOT)
            add_entity(snapshot, game, &state);
        else
            compare_state(snapshot, slot, &state);
        if (state.awake) array_push(&builder->moved, state);
    }
}

// ---- After a step, which lists what it changed ----

/// The physics lists bodies in its own order, so each is a miss of the cache.
static void prefetch_body(const NetSnapshot *snapshot, EntityId id) {
    if (id >= snapshot->world.body_count) return;
    uint32_t slot = FIRST_BODY_SLOT + id;
    prefetch(&snapshot->states[slot], sizeof(SlotState));
    prefetch(&snapshot->blocks[slot / LANES], sizeof(SnapshotBlock));
    prefetch(&snapshot->poses[snapshot->tick % HISTORY][slot / LANES], sizeof(PoseLanes));
}

/// Where a thing that the step spawned was as the step began.
static Pose first_pose(const Game *game, const EntityState *state) {
    const Shot *shot = game_shot(game, state->id);
    return shot ? (Pose){shot->firing.camera.position, quat_identity()} : state->pose;
}

static void add_spawned(SnapshotBuilder *builder, const Game *game) {
    NetSnapshot *snapshot = &builder->snapshot;
    for (size_t i = 0; i < game->entities.spawned.count; i++) {
        // What was spawned in a pause has a slot before its first step.
        EntityId id = game->entities.spawned.items[i];
        if (!game->entities.items[id].is_alive
            || slot_allocator_slot_of(&snapshot->slots, id) != NO_SLOT)
            continue;
        EntityState state = game_entity_state(game, id);
        add_entity(snapshot, game, &state);
        array_push(&builder->moved, state);
        uint32_t slot = slot_allocator_slot_of(&snapshot->slots, id);
        if (builder->slow_motion.is_active && slot != NO_SLOT)
            array_push(&builder->slow_motion.paths,
                       (StepPath){slot, .from = first_pose(game, &state)});
    }
}

static void follow_step(SnapshotBuilder *builder, Game *game, bool is_slow) {
    NetSnapshot *snapshot = &builder->snapshot;
    EntityStates *moved = &builder->moved;
    for (size_t i = 0; i < game->entities.removed.count; i++)
        remove_entity(snapshot, game->entities.removed.items[i]);
    game_list_moved(game, moved);
    if (snapshot->pieces.members)
        piece_builder_follow_step(&builder->pieces, snapshot, game, moved);
    if (is_slow) slow_motion_begin(&builder->slow_motion, snapshot, moved);
    // What the step spawned has no slot yet, so this skips it.
    for (size_t i = 0; i < moved->count; i++) {
        if (i + AHEAD < moved->count) prefetch_body(snapshot, moved->items[i + AHEAD].id);
        uint32_t slot = slot_of(snapshot, moved->items[i].id);
        if (slot != NO_SLOT) set_state(snapshot, slot, &moved->items[i]);
    }
    add_spawned(builder, game);
}

// ---- The builder ----

static void add_scene_body(NetSnapshot *snapshot, const Game *game, EntityId id) {
    set_shape(snapshot, FIRST_BODY_SLOT + id, game, id);
    tp_shape shape = game->entities.items[id].shape;
    if (!shape.geometry) return;
    array_resize(&snapshot->centres, id + 1);
    snapshot->centres.items[id] = vec3_from_physics(tp_shape_get_details(shape).centre);
    const ShapeDesc *desc = &snapshot->shapes[id];
    if (!shape_kind_has_data(desc->shape)) return;
    array_push(&snapshot->shaped_bodies, id);
    if (vec3_length(desc->size) > WIDE_SIZE) array_push(&snapshot->wide_bodies, id);
}

void snapshot_builder_create(SnapshotBuilder *builder, const Game *game,
                             const ShapeCatalogue *catalogue) {
    *builder = (SnapshotBuilder){0};
    WorldInfo world = {
        game->body_count, game->has_ground,       game->world_settings.gravity,
        game->start_view, game->entities.tunings, .fireballs_burst = game->blast.radius > 0};
    bool has_bonds = tp_world_bond_count(game->world) > 0;
    snapshot_create(&builder->snapshot, &world, has_bonds, game->tick);
    if (has_bonds) piece_builder_begin(&builder->snapshot, game);
    builder->snapshot.catalogue = catalogue;
    joint_snapshot_create(&builder->snapshot.joints, game, game->tick);
    for (EntityId id = 0; id < game->body_count; id++) add_scene_body(&builder->snapshot, game, id);
    compare_everything(builder, game);
}

void snapshot_builder_destroy(SnapshotBuilder *builder) {
    snapshot_destroy(&builder->snapshot);
    array_free(&builder->slow_motion.paths);
    piece_builder_free(&builder->pieces);
    array_free(&builder->moved);
}

void snapshot_builder_update(SnapshotBuilder *builder, const TickResult *tick_result) {
    NetSnapshot *snapshot = &builder->snapshot;
    SlowMotion *slow = &builder->slow_motion;
    bool is_slow = tick_result->speed < 1 || tick_result->fraction < 1;
    snapshot_advance(snapshot);
    if (tick_result->change != TICK_STILL || !is_slow) slow_motion_end(slow, snapshot);
    impacts_gather(&builder->impacts, tick_result, snapshot);

    snapshot->game_tick = tick_result->game->tick;
    joint_snapshot_update(&snapshot->joints, tick_result, snapshot->tick);
    if (tick_result->change == TICK_STEPPED) follow_step(builder, tick_result->game, is_slow);
    if (tick_result->change == TICK_JUMPED) compare_everything(builder, tick_result->game);

    if (!is_slow) return;
    if (!slow->is_active) slow_motion_begin(slow, snapshot, &builder->moved);
    slow_motion_apply(slow, snapshot, tick_result->speed, tick_result->fraction);
}
