#include "server/replication/mirror.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/base/prefetch.h"
#include "server/replication/glides.h"
#include "server/replication/tenants.h"
#include "server/replication/truths.h"

enum { AHEAD = 8 };  // bodies, to prefetch

#define FOLLOW_RATE 20.0f  // 1/s

static bool is_resting_at(const MotionState *motion, const Pose *pose) {
    Quat p = motion->pose.orientation, q = pose->orientation;
    return motion->mode == MOTION_RESTING
           && vec3_distance(motion->pose.position, pose->position) == 0 && p.x == q.x && p.y == q.y
           && p.z == q.z && p.w == q.w;
}

/// Takes nothing from the game's lists. What is asleep where it was is left alone, so that no
/// client has to be scanned for it.
static void compare_everything(Mirror *mirror, const Game *game) {
    tenants_evict_strangers(mirror, game);
    array_clear(&mirror->moved);
    for (EntityId id = 0; id < game->entities.count; id++) {
        uint32_t slot = tenants_slot_of(mirror, id);
        if (!game->entities.items[id].is_alive) {
            if (slot != NO_SLOT && truth_is_present(mirror, slot)) truth_set_gone(mirror, slot);
            continue;
        }
        EntityState state = game_entity_state(game, id);
        if (slot == NO_SLOT)
            tenants_admit(mirror, game, &state);
        else if (state.awake || !is_resting_at(&mirror->truths[slot].motion, &state.pose))
            truth_set_state(mirror, slot, &state);
        if (state.awake) array_push(&mirror->moved, state);
    }
}

void mirror_create(Mirror *mirror, const Game *game) {
    assert(game->body_count <= MAX_BODIES);
    uint32_t bodies = game->body_count + MAX_PROPS;
    uint32_t blocks = (FIRST_BODY_SLOT + bodies + LANES - 1) / LANES;
    *mirror = (Mirror){.tick = game->tick,
                       .game_tick = game->tick,
                       .world = {game->body_count, game->has_ground, game->world_settings.gravity,
                                 game->start_view},
                       .block_count = blocks,
                       .truths = memory_allocate((size_t)blocks * LANES, sizeof(Truth)),
                       .blocks = memory_allocate(blocks, sizeof(TruthBlock)),
                       .flights = memory_allocate(flight_index(blocks) + 1, sizeof(FlightBlock)),
                       .revisions = memory_allocate(blocks, sizeof(uint32_t)),
                       .revision = 1,
                       .looks = memory_allocate(bodies, sizeof(ShapeDesc)),
                       .shots = memory_allocate(MAX_SHOTS, sizeof(ShotSlot))};
    for (size_t i = 0; i < HISTORY; i++)
        mirror->poses[i] = memory_allocate(blocks, sizeof(PoseLanes));
    for (uint32_t slot = 0; slot < MAX_PLAYERS; slot++)
        truth_set_traits(mirror, slot, traits_of_player());
    for (EntityId id = 0; id < game->body_count; id++)
        truth_set_shape(mirror, FIRST_BODY_SLOT + id, &game->entities.items[id]);
    compare_everything(mirror, game);
}

void mirror_destroy(Mirror *mirror) {
    free(mirror->truths);
    free(mirror->blocks);
    free(mirror->flights);
    for (size_t i = 0; i < HISTORY; i++) free(mirror->poses[i]);
    free(mirror->revisions);
    free(mirror->looks);
    free(mirror->shots);
    array_free(&mirror->moved);
    array_free(&mirror->tenant_slots);
    array_free(&mirror->vacated);
    array_free(&mirror->glides);
}

/// The physics lists bodies in its own order, so each is a miss of the cache.
static void prefetch_body(const Mirror *mirror, EntityId id) {
    if (id >= mirror->world.body_count) return;
    uint32_t slot = FIRST_BODY_SLOT + id;
    prefetch(&mirror->truths[slot], sizeof(Truth));
    prefetch(&mirror->blocks[slot / LANES], sizeof(TruthBlock));
    prefetch(&mirror->poses[mirror->tick % HISTORY][slot / LANES], sizeof(PoseLanes));
}

/// Brings the oldest poses up to date, to become the newest.
static void advance_history(Mirror *mirror) {
    const PoseLanes *last = mirror->poses[(mirror->tick - 1) % HISTORY];
    PoseLanes *next = mirror->poses[mirror->tick % HISTORY];
    for (uint32_t block = 0; block < mirror->block_count; block++)
        if (mirror->revision - mirror->revisions[block] <= HISTORY) next[block] = last[block];
}

static bool is_at_full_speed(const TickResult *tick_result) {
    return tick_result->speed >= 1 && tick_result->fraction >= 1;
}

void mirror_begin_tick(Mirror *mirror, const TickResult *tick_result) {
    mirror->tick++;
    if (++mirror->revision == 0) mirror->revision = 1;
    advance_history(mirror);
    array_clear(&mirror->vacated);
    if (tick_result->change != TICK_STILL || is_at_full_speed(tick_result)) glides_land(mirror);
}

/// Where a thing that the step spawned was as the step began.
static Pose first_pose(const Game *game, const EntityState *state) {
    const Shot *shot = game_shot(game, state->id);
    return shot ? (Pose){shot->firing.camera.position, quat_identity()} : state->pose;
}

static void admit_the_spawned(Mirror *mirror, const Game *game) {
    for (size_t i = 0; i < game->entities.spawned.count; i++) {
        // What was spawned in a pause has been shown before its first step.
        EntityId id = game->entities.spawned.items[i];
        if (!game->entities.items[id].is_alive || tenants_slot_of(mirror, id) != NO_SLOT) continue;
        EntityState state = game_entity_state(game, id);
        tenants_admit(mirror, game, &state);
        array_push(&mirror->moved, state);
        if (mirror->is_gliding) glides_add(mirror, id, first_pose(game, &state));
    }
}

static void follow_step(Mirror *mirror, Game *game, bool glides) {
    for (size_t i = 0; i < game->entities.removed.count; i++)
        tenants_evict(mirror, game->entities.removed.items[i]);
    game_list_moved(game, &mirror->moved);
    if (glides) glides_begin(mirror);
    // What the step spawned has no slot yet, so this skips it.
    for (size_t i = 0; i < mirror->moved.count; i++) {
        if (i + AHEAD < mirror->moved.count)
            prefetch_body(mirror, mirror->moved.items[i + AHEAD].id);
        uint32_t slot = tenants_slot_of(mirror, mirror->moved.items[i].id);
        if (slot != NO_SLOT) truth_set_state(mirror, slot, &mirror->moved.items[i]);
    }
    admit_the_spawned(mirror, game);
}

void mirror_update(Mirror *mirror, const TickResult *tick_result) {
    bool glides = !is_at_full_speed(tick_result);
    mirror->game_tick = tick_result->game->tick;
    if (tick_result->change == TICK_STEPPED) follow_step(mirror, tick_result->game, glides);
    if (tick_result->change == TICK_JUMPED) compare_everything(mirror, tick_result->game);
    if (!glides) return;
    if (!mirror->is_gliding) glides_begin(mirror);
    glides_show(mirror, tick_result->speed, tick_result->fraction);
}

void mirror_follow_player(Mirror *mirror, uint32_t player, Pose camera) {
    MotionState motion = mirror->truths[player].motion;
    Vec3 gap = vec3_sub(camera.position, motion.pose.position);
    bool has_arrived = vec3_length(gap) < 1e-3f && vec3_length(motion.velocity) < 0.02f
                       && fabsf(quat_dot(camera.orientation, motion.pose.orientation)) > 0.999999f;
    if (motion.mode == MOTION_RESTING && has_arrived) return;
    if (motion.mode == MOTION_GONE || has_arrived) {
        truth_set_motion(mirror, player, (MotionState){.pose = camera, .mode = MOTION_RESTING});
        return;
    }
    // A critically damped spring.
    Vec3 pull = vec3_add_scaled(vec3_scale(gap, FOLLOW_RATE), motion.velocity, -2);
    motion.velocity = vec3_add_scaled(motion.velocity, pull, FOLLOW_RATE * TICK_SECONDS);
    motion.pose.position = vec3_add_scaled(motion.pose.position, motion.velocity, TICK_SECONDS);
    motion.pose.orientation =
        quat_nlerp(motion.pose.orientation, camera.orientation, FOLLOW_RATE * TICK_SECONDS);
    motion.mode = MOTION_SLIDING;
    truth_set_motion(mirror, player, motion);
}

void mirror_remove_player(Mirror *mirror, uint32_t player) {
    if (mirror->truths[player].motion.mode != MOTION_GONE) truth_set_gone(mirror, player);
}
