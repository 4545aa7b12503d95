#include "server/replication/snapshot.h"

#include <assert.h>

#include "common/base/memory.h"

#define FOLLOW_RATE 20.0f  // 1/s

void snapshot_create(NetSnapshot *snapshot, const WorldInfo *world, bool has_bonds, uint64_t tick) {
    assert(world->body_count <= MAX_BODIES);
    uint32_t bodies = world->body_count + MAX_PROPS;
    uint32_t blocks = (FIRST_BODY_SLOT + bodies + LANES - 1) / LANES;
    PieceSnapshot pieces = {.first_slot = blocks * LANES};
    if (has_bonds) {
        // A piece has at least two bodies, and one that splits keeps its slot for that tick.
        uint32_t piece_blocks = (world->body_count + LANES - 1) / LANES;
        pieces.members = memory_allocate(world->body_count, sizeof(SnapshotMember));
        pieces.weights = memory_allocate((size_t)piece_blocks * LANES, sizeof(float));
        blocks += piece_blocks;
    }
    *snapshot =
        (NetSnapshot){.tick = tick,
                      .game_tick = tick,
                      .world = *world,
                      .states = memory_allocate((size_t)blocks * LANES, sizeof(SlotState)),
                      .shapes = memory_allocate(bodies, sizeof(ShapeDesc)),
                      .shots = memory_allocate(MAX_SHOTS, sizeof(SlotShot)),
                      .pieces = pieces,
                      .block_count = blocks,
                      .blocks = memory_allocate(blocks, sizeof(SnapshotBlock)),
                      .flights = memory_allocate(flight_index(blocks) + 1, sizeof(FlightBlock)),
                      .revisions = memory_allocate(blocks, sizeof(uint32_t)),
                      .revision = 1};
    snapshot->slots = (SlotAllocator){
        world->body_count, .uses = memory_allocate(MAX_SHOTS + MAX_PROPS, sizeof(SlotUse))};
    for (size_t i = 0; i < HISTORY; i++)
        snapshot->poses[i] = memory_allocate(blocks, sizeof(PoseLanes));
    for (uint32_t slot = 0; slot < MAX_PLAYERS; slot++)
        snapshot_set_traits(snapshot, slot, traits_of_player());
}

static void free_pieces(PieceSnapshot *pieces) {
    for (size_t i = 0; i < pieces->items.count; i++) array_free(&pieces->items.items[i].runs);
    array_free(&pieces->items);
    array_free(&pieces->handovers);
    array_free(&pieces->ended);
    array_free(&pieces->anchored);
    free(pieces->members);
    free(pieces->weights);
}

void snapshot_destroy(NetSnapshot *snapshot) {
    free_pieces(&snapshot->pieces);
    free(snapshot->slots.uses);
    array_free(&snapshot->slots.slots);
    array_free(&snapshot->slots.newly_taken);
    joint_snapshot_destroy(&snapshot->joints);
    array_free(&snapshot->shaped_bodies);
    array_free(&snapshot->wide_bodies);
    array_free(&snapshot->centres);
    free(snapshot->states);
    free(snapshot->shapes);
    free(snapshot->shots);
    free(snapshot->blocks);
    free(snapshot->flights);
    for (size_t i = 0; i < HISTORY; i++) free(snapshot->poses[i]);
    free(snapshot->revisions);
}

void snapshot_advance(NetSnapshot *snapshot) {
    const PoseLanes *last = snapshot->poses[snapshot->tick++ % HISTORY];
    PoseLanes *next = snapshot->poses[snapshot->tick % HISTORY];
    if (++snapshot->revision == 0) snapshot->revision = 1;
    for (uint32_t block = 0; block < snapshot->block_count; block++)
        if (snapshot->revision - snapshot->revisions[block] <= HISTORY) next[block] = last[block];
    array_clear(&snapshot->slots.newly_taken);
    array_clear(&snapshot->pieces.handovers);
    array_clear(&snapshot->pieces.ended);
    array_clear(&snapshot->pieces.anchored);
}

void snapshot_set_traits(NetSnapshot *snapshot, uint32_t slot, Traits traits) {
    FlightBlock *flight = &snapshot->flights[flight_index(slot / LANES)];
    uint32_t lane = slot % LANES;
    lanes_set_vec3(&flight->acceleration, lane, traits.acceleration);
    flight->drag[lane] = traits.drag;
    flight->horizon[lane] = traits.horizon;
    snapshot->blocks[slot / LANES].radius[lane] = traits.radius;
    lanes_set_vec3(&snapshot->blocks[slot / LANES].asymmetry, lane, traits.asymmetry);
    snapshot->states[slot].traits = traits;
}

void snapshot_empty_slot(NetSnapshot *snapshot, uint32_t slot) {
    if (snapshot->states[slot].motion.mode != MOTION_GONE)
        snapshot_set_motion(snapshot, slot, (MotionState){.mode = MOTION_GONE});
}

void snapshot_follow_camera(NetSnapshot *snapshot, uint32_t player, Pose camera) {
    MotionState motion = snapshot->states[player].motion;
    Vec3 gap = vec3_sub(camera.position, motion.pose.position);
    bool has_arrived = vec3_length(gap) < 1e-3f && vec3_length(motion.velocity) < 0.02f
                       && fabsf(quat_dot(camera.orientation, motion.pose.orientation)) > 0.999999f;
    if (motion.mode == MOTION_RESTING && has_arrived) return;
    if (motion.mode == MOTION_GONE || has_arrived) {
        snapshot_set_motion(snapshot, player,
                            (MotionState){.pose = camera, .mode = MOTION_RESTING});
        return;
    }
    // A critically damped spring.
    Vec3 pull = vec3_add_scaled(vec3_scale(gap, FOLLOW_RATE), motion.velocity, -2);
    motion.velocity = vec3_add_scaled(motion.velocity, pull, FOLLOW_RATE * TICK_SECONDS);
    motion.pose.position = vec3_add_scaled(motion.pose.position, motion.velocity, TICK_SECONDS);
    motion.pose.orientation =
        quat_nlerp(motion.pose.orientation, camera.orientation, FOLLOW_RATE * TICK_SECONDS);
    motion.mode = MOTION_SLIDING;
    snapshot_set_motion(snapshot, player, motion);
}

Pose snapshot_body_pose(const NetSnapshot *snapshot, uint32_t body) {
    if (snapshot_home_kind(snapshot, body) != HOME_AWAY)
        return snapshot->states[FIRST_BODY_SLOT + body].motion.pose;
    const SnapshotMember *member = &snapshot->pieces.members[body];
    return pose_mul(
        snapshot->states[member->carrier].motion.pose,
        piece_member_pose(snapshot_piece(snapshot, member->carrier)->pivot, member->home));
}

bool snapshot_entity_in(const NetSnapshot *snapshot, uint32_t slot, EntityId *id) {
    if (slot_is_player(slot) || snapshot_is_piece(snapshot, slot)
        || snapshot->states[slot].motion.mode == MOTION_GONE)
        return false;
    const SlotUse *use = slot_allocator_use(&snapshot->slots, slot);
    *id = use ? use->entity : slot - FIRST_BODY_SLOT;
    return true;
}

// ---- Giving out slots ----

/// Slots are taken in turn, so that clients have long heard of the last entity's removal.
static uint32_t find_free(const SlotAllocator *allocator, uint32_t first, uint32_t count,
                          uint32_t *next) {
    for (uint32_t tries = 0; tries < count; tries++) {
        uint32_t slot = first + (*next)++ % count;
        if (!slot_allocator_use(allocator, slot)->is_taken) return slot;
    }
    return NO_SLOT;
}

uint32_t slot_allocator_take(SlotAllocator *allocator, EntityId id, bool is_shot, uint64_t tick) {
    uint32_t slot = is_shot
                        ? find_free(allocator, FIRST_SHOT_SLOT, MAX_SHOTS, &allocator->next_shot)
                        : find_free(allocator, FIRST_BODY_SLOT + allocator->body_count, MAX_PROPS,
                                    &allocator->next_prop);
    if (slot == NO_SLOT) return NO_SLOT;
    *slot_allocator_use(allocator, slot) = (SlotUse){true, id, tick};
    size_t index = id - allocator->body_count;
    while (allocator->slots.count <= index) array_push(&allocator->slots, NO_SLOT);
    allocator->slots.items[index] = slot;
    array_push(&allocator->newly_taken, slot);
    return slot;
}

void slot_allocator_release(SlotAllocator *allocator, EntityId id) {
    if (id < allocator->body_count) return;
    uint32_t *slot = &allocator->slots.items[id - allocator->body_count];
    slot_allocator_use(allocator, *slot)->is_taken = false;
    *slot = NO_SLOT;
}

static uint32_t slot_of(const void *snapshot, EntityId id) {
    return slot_allocator_slot_of(&((const NetSnapshot *)snapshot)->slots, id);
}

static bool entity_in(const void *snapshot, uint32_t slot, EntityId *id) {
    return snapshot_entity_in(snapshot, slot, id);
}

SlotMap snapshot_slot_map(const NetSnapshot *snapshot) {
    return (SlotMap){snapshot, slot_of, entity_in};
}
