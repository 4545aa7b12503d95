#include "server/session/mirror.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/protocol/prefetch.h"
#include "server/game/convert.h"

#define TICK_SECONDS (1.0f / TICKS_PER_SECOND)

enum { AHEAD = 8 };  // bodies, to prefetch

#define BRISK_SPEED 2.0f   // m/s
#define FOLLOW_RATE 20.0f  // 1/s

static void set_motion(Mirror *mirror, uint32_t slot, Motion motion) {
    TruthBlock *block = &mirror->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    if (motion.mode != MOTION_GONE) {
        // A new thing is taken to have been where it starts.
        uint64_t ticks = block->presence[lane] > 0 ? 1 : HISTORY;
        for (uint64_t tick = mirror->tick; tick < mirror->tick + ticks; tick++)
            lanes_set_pose(&mirror->poses[tick % HISTORY][slot / LANES], lane, motion.pose);
    }
    block->presence[lane] = (float)(motion.mode != MOTION_GONE);
    block->changed[lane] = (uint32_t)mirror->tick;
    mirror->truths[slot].motion = motion;
    mirror->revisions[slot / LANES] = mirror->revision;
}

static void set_gone(Mirror *mirror, uint32_t slot) {
    set_motion(mirror, slot, (Motion){.mode = MOTION_GONE});
}

static void set_traits(Mirror *mirror, uint32_t slot, Traits traits) {
    FlightBlock *flight = &mirror->flights[flight_index(slot / LANES)];
    uint32_t lane = slot % LANES;
    lanes_set_vec3(&flight->acceleration, lane, traits.acceleration);
    flight->drag[lane] = traits.drag;
    flight->horizon[lane] = traits.horizon;
    mirror->blocks[slot / LANES].reach[lane] = traits.reach;
    mirror->truths[slot].traits = traits;
}

/// Whether the last step changed a velocity by about what its acceleration alone would have. A body
/// that goes briskly up or down has bounced or grazed, and will fly on.
static bool is_flying(const Truth *before, Vec3 velocity) {
    Vec3 gain = vec3_scale(before->traits.acceleration, TICK_SECONDS);
    Vec3 surprise = vec3_sub(velocity, vec3_add(before->motion.velocity, gain));
    float gain_squared = vec3_dot(gain, gain), along = vec3_dot(velocity, gain);
    float damping_squared = 4e-6f * vec3_dot(velocity, velocity);  // a fireball's, in one tick
    return vec3_dot(surprise, surprise) < 0.25f * gain_squared + damping_squared
           || along * along > BRISK_SPEED * BRISK_SPEED * gain_squared;
}

static void set_state(Mirror *mirror, uint32_t slot, const EntityState *state) {
    Motion motion = {.pose = state->pose, .mode = MOTION_RESTING};
    if (state->awake) {
        motion.velocity = state->velocity;
        motion.spin = state->angular_velocity;
        motion.mode =
            is_flying(&mirror->truths[slot], state->velocity) ? MOTION_FLYING : MOTION_SLIDING;
    }
    if (slot_is_shot(slot)) {  // a shot looks the same however it is turned
        motion.pose.orientation = quat_identity();
        motion.spin = vec3(0, 0, 0);
    }
    set_motion(mirror, slot, motion);
}

static Look look_of(const Entity *entity) {
    Look look = {.is_static = entity->is_static, .has_color = entity->colour != NO_COLOUR};
    if (look.has_color) look.color = entity->colour;
    if (entity->shape.kind == TP_BOX) {
        look.shape = SHAPE_BOX;
        look.size = vec3_from_physics(entity->shape.size);
    } else {
        look.shape = entity->shape.kind == TP_SPHERE ? SHAPE_SPHERE : SHAPE_CAPSULE;
        look.radius = entity->shape.radius;
        if (look.shape == SHAPE_CAPSULE) look.length = entity->shape.length;
    }
    return look;
}

static void add_body(Mirror *mirror, const Game *game, EntityId id) {
    mirror->looks[id] = look_of(&game->entities.items[id]);
    set_traits(mirror, FIRST_BODY_SLOT + id, traits_of_body(&mirror->looks[id], &mirror->world));
    if (!game->entities.items[id].is_alive) return;
    EntityState state = game_entity_state(game, id);
    set_state(mirror, FIRST_BODY_SLOT + id, &state);
}

/// If so many shots have left the world early that every slot is taken, the new one goes unseen.
static void add_shot(Mirror *mirror, const Game *game, EntityId id) {
    uint32_t *slot = &mirror->shot_slots[id - game->body_count];
    *slot = NO_SLOT;
    if (!game->entities.items[id].is_alive
        || mirror->shots_begun - mirror->shots_ended == MAX_SHOTS)
        return;
    uint32_t index = (uint32_t)(mirror->shots_begun++ % MAX_SHOTS);
    *slot = FIRST_SHOT_SLOT + index;
    const Shot *shot = game_shot(game, id);
    mirror->shots[index].shot = *shot;
    set_traits(mirror, *slot, traits_of_shot(shot->firing.type, &mirror->world));

    EntityState state = game_entity_state(game, id);
    set_motion(mirror, *slot,
               (Motion){.pose = {state.pose.position, quat_identity()},
                        .velocity = state.velocity,
                        .mode = MOTION_FLYING});
}

void mirror_create(Mirror *mirror, const Game *game) {
    assert(game->body_count <= MAX_BODIES);
    uint32_t blocks = (FIRST_BODY_SLOT + game->body_count + LANES - 1) / LANES;
    *mirror =
        (Mirror){.tick = game->tick,
                 .world = {game->body_count, game->has_ground, game->gravity, game->start_view},
                 .block_count = blocks,
                 .truths = memory_allocate((size_t)blocks * LANES, sizeof(Truth)),
                 .blocks = memory_allocate(blocks, sizeof(TruthBlock)),
                 .flights = memory_allocate(flight_index(blocks) + 1, sizeof(FlightBlock)),
                 .revisions = memory_allocate(blocks, sizeof(uint32_t)),
                 .revision = 1,
                 .looks = memory_allocate(game->body_count, sizeof(Look)),
                 .shots = memory_allocate(MAX_SHOTS, sizeof(ShotSlot)),
                 .shot_slots = memory_allocate(MAX_SHOTS, sizeof(uint32_t))};
    for (size_t i = 0; i < HISTORY; i++)
        mirror->poses[i] = memory_allocate(blocks, sizeof(PoseLanes));
    for (uint32_t slot = 0; slot < MAX_PLAYERS; slot++)
        set_traits(mirror, slot, traits_of_player());
    for (EntityId id = 0; id < game->body_count; id++) add_body(mirror, game, id);
    for (size_t i = 0; i < game->live_shots.count; i++)
        add_shot(mirror, game, game->live_shots.items[i]);
}

void mirror_destroy(Mirror *mirror) {
    free(mirror->truths);
    free(mirror->blocks);
    free(mirror->flights);
    for (size_t i = 0; i < HISTORY; i++) free(mirror->poses[i]);
    free(mirror->revisions);
    free(mirror->looks);
    free(mirror->shots);
    free(mirror->shot_slots);
    array_free(&mirror->vacated);
    array_free(&mirror->moved);
}

uint32_t mirror_slot_of(const Mirror *mirror, EntityId id) {
    uint32_t bodies = mirror->world.body_count;
    return id < bodies ? FIRST_BODY_SLOT + id : mirror->shot_slots[id - bodies];
}

/// The physics lists bodies in its own order, so each is a miss of the cache.
static void prefetch_body(const Mirror *mirror, EntityId id) {
    if (id >= mirror->world.body_count) return;
    uint32_t slot = FIRST_BODY_SLOT + id;
    prefetch(&mirror->truths[slot], sizeof(Truth));
    prefetch(&mirror->blocks[slot / LANES], sizeof(TruthBlock));
    prefetch(&mirror->poses[mirror->tick % HISTORY][slot / LANES], sizeof(PoseLanes));
}

static void vacate_spent_slots(Mirror *mirror) {
    array_clear(&mirror->vacated);
    for (; mirror->shots_ended < mirror->shots_begun; mirror->shots_ended++) {
        uint32_t index = (uint32_t)(mirror->shots_ended % MAX_SHOTS);
        if (mirror->tick - mirror->shots[index].shot.birth_tick < SHOT_LIFETIME_TICKS) break;
        mirror->shots[index].vacated_tick = mirror->tick;
        set_gone(mirror, FIRST_SHOT_SLOT + index);
        array_push(&mirror->vacated, FIRST_SHOT_SLOT + index);
    }
}

/// Brings the oldest poses up to date, to become the newest.
static void advance_history(Mirror *mirror) {
    const PoseLanes *last = mirror->poses[(mirror->tick - 1) % HISTORY];
    PoseLanes *next = mirror->poses[mirror->tick % HISTORY];
    for (uint32_t block = 0; block < mirror->block_count; block++)
        if (mirror->revision - mirror->revisions[block] <= HISTORY) next[block] = last[block];
}

void mirror_update(Mirror *mirror, Game *game) {
    mirror->tick = game->tick;
    if (++mirror->revision == 0) mirror->revision = 1;
    advance_history(mirror);

    // A shot has no slot until the end of its first update, so the next two passes skip it.
    for (size_t i = 0; i < game->spawned.count; i++)
        mirror->shot_slots[game->spawned.items[i] - game->body_count] = NO_SLOT;
    for (size_t i = 0; i < game->removed.count; i++) {
        uint32_t slot = mirror_slot_of(mirror, game->removed.items[i]);
        if (slot != NO_SLOT) set_gone(mirror, slot);
    }
    game_list_moved(game, &mirror->moved);
    for (size_t i = 0; i < mirror->moved.count; i++) {
        if (i + AHEAD < mirror->moved.count)
            prefetch_body(mirror, mirror->moved.items[i + AHEAD].id);
        uint32_t slot = mirror_slot_of(mirror, mirror->moved.items[i].id);
        if (slot != NO_SLOT) set_state(mirror, slot, &mirror->moved.items[i]);
    }
    vacate_spent_slots(mirror);
    for (size_t i = 0; i < game->spawned.count; i++) add_shot(mirror, game, game->spawned.items[i]);
}

void mirror_follow_player(Mirror *mirror, uint32_t player, Pose camera) {
    Motion motion = mirror->truths[player].motion;
    Vec3 gap = vec3_sub(camera.position, motion.pose.position);
    bool has_arrived = vec3_length(gap) < 1e-3f && vec3_length(motion.velocity) < 0.02f
                       && fabsf(quat_dot(camera.orientation, motion.pose.orientation)) > 0.999999f;
    if (motion.mode == MOTION_RESTING && has_arrived) return;
    if (motion.mode == MOTION_GONE || has_arrived) {
        set_motion(mirror, player, (Motion){.pose = camera, .mode = MOTION_RESTING});
        return;
    }
    // A critically damped spring.
    Vec3 pull = vec3_add_scaled(vec3_scale(gap, FOLLOW_RATE), motion.velocity, -2);
    motion.velocity = vec3_add_scaled(motion.velocity, pull, FOLLOW_RATE * TICK_SECONDS);
    motion.pose.position = vec3_add_scaled(motion.pose.position, motion.velocity, TICK_SECONDS);
    motion.pose.orientation =
        quat_nlerp(motion.pose.orientation, camera.orientation, FOLLOW_RATE * TICK_SECONDS);
    motion.mode = MOTION_SLIDING;
    set_motion(mirror, player, motion);
}

void mirror_remove_player(Mirror *mirror, uint32_t player) {
    if (mirror->truths[player].motion.mode != MOTION_GONE) set_gone(mirror, player);
}
