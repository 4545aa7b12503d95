// The state of every slot at the present tick, gathered once for all clients. A body's pose here is
// that of its centre of mass, which flies in a parabola wherever its origin is.
#pragma once

#include "common/protocol/lanes.h"
#include "common/protocol/messages.h"
#include "server/lab/measurement/subscriber.h"
#include "server/replication/joint_snapshot.h"
#include "server/replication/shapes/catalogue.h"

// ---- Slots ----
// Which entity is in which slot, the number by which messages name it. A scene's body has its own
// for good. Shots and props take a free one when they appear.

typedef struct {
    bool is_taken;
    EntityId entity;
    uint64_t taken_tick;  // what was sent of the slot before this was about an earlier entity
} SlotUse;

typedef struct {
    uint32_t body_count;    // the scene's
    SlotUse *uses;          // the shots' slots, and then the props'
    ARRAY(uint32_t) slots;  // by entity - body_count
    uint32_t next_shot, next_prop;
    ARRAY(uint32_t) newly_taken;  // since the owner last cleared it
} SlotAllocator;

/// Gives a shot or a prop a slot. Returns NO_SLOT when all are taken.
uint32_t slot_allocator_take(SlotAllocator *allocator, EntityId id, bool is_shot, uint64_t tick);

/// The entity must have a slot. A scene's body keeps its own.
void slot_allocator_release(SlotAllocator *allocator, EntityId id);

/// NO_SLOT for a shot or a prop that has none.
static inline uint32_t slot_allocator_slot_of(const SlotAllocator *allocator, EntityId id) {
    if (id < allocator->body_count) return FIRST_BODY_SLOT + id;
    id -= allocator->body_count;
    return id < allocator->slots.count ? allocator->slots.items[id] : NO_SLOT;
}

/// NULL unless `slot`, which may be any number, is for shots or props.
static inline SlotUse *slot_allocator_use(const SlotAllocator *allocator, uint32_t slot) {
    if (slot_is_shot(slot)) return &allocator->uses[slot - FIRST_SHOT_SLOT];
    uint32_t first_prop = FIRST_BODY_SLOT + allocator->body_count;
    bool is_prop = slot >= first_prop && slot < first_prop + MAX_PROPS;
    return is_prop ? &allocator->uses[MAX_SHOTS + slot - first_prop] : NULL;
}

// ---- Bonded pieces ----
// Each that is free to move has a slot past those of the props. It stands in for its members, whose
// own slots meanwhile rest at home, so that a client that lacks a home is sent it.

typedef struct {
    Pose home;
    uint32_t carrier;  // the slot of its piece, or NO_SLOT
    bool has_home;     // it was bonded as the world began
    bool is_anchored;  // and so at home
} SnapshotMember;

typedef struct {
    PieceForm form;
    Vec3 pivot;             // at home
    ARRAY(MemberRun) runs;  // empty while the slot is free
    uint64_t since;         // what was sent of the slot before this tick was about an earlier piece
} SnapshotPiece;

/// A new piece, or a body that has left its piece.
typedef struct {
    uint32_t from, to;  // slots; the first is NO_SLOT for a piece that is no part of a single other
    Pose offset;        // of the second in the axes of the first
    bool is_from_home;  // all of the new piece was anchored
} Handover;

typedef struct {
    SnapshotMember *members;  // by body; NULL in a world with no bonds
    uint32_t first_slot;      // a whole number of blocks
    ARRAY(SnapshotPiece) items;
    uint32_t first_free;  // no lower index is
    float *weights;       // by index: how much a piece's error counts, against a body's

    // At this tick.
    ARRAY(Handover) handovers;
    ARRAY(uint32_t) ended;  // slots
    EntityIds anchored;     // which a jump has put back
} PieceSnapshot;

/// A piece's errors count so many times over, as its steps are so many times finer.
#define PIECE_ERROR_SCALE 2.0f

/// By which an error multiplies a radius, since a body's rounds down.
#define RADIUS_MARGIN 1.2f

enum { MAX_BLOCKS = END_OF_PIECE_SLOTS / LANES + 1 };

// ---- Their states ----

/// Ticks for which poses are kept.
enum { HISTORY = 5 };

/// A block is LANES slots, which are compared with a client's estimate together.
typedef struct {
    float presence[LANES];    // 1 or 0
    uint32_t changed[LANES];  // the low bits of the tick
    float radius[LANES];
    Vec3Lanes asymmetry;
} SnapshotBlock;

/// The rest of the Traits that extrapolation needs.
typedef struct {
    Vec3Lanes acceleration;
    float drag[LANES], horizon[LANES];
} FlightBlock;

typedef struct {
    MotionState motion;
    Traits traits;
} SlotState;

typedef struct {
    Shot shot;
    uint64_t birth_tick;  // on the snapshot's clock, where the shot's own is on the game's
} SlotShot;

typedef struct {
    uint64_t tick;       // the host's, which starts as the game's and never stops
    uint64_t game_tick;  // the game's, which the lab can pause and rewind
    WorldInfo world;     // as it began: both sides extrapolate by its gravity, even if that changes
    SlotAllocator slots;
    SlotState *states;  // by slot
    ShapeDesc *shapes;  // by slot - FIRST_BODY_SLOT
    SlotShot *shots;    // by slot - FIRST_SHOT_SLOT
    JointSnapshot joints;
    PieceSnapshot pieces;

    const ShapeCatalogue *catalogue;
    EntityIds shaped_bodies;  // those whose shapes have data; no prop's has
    EntityIds wide_bodies;    // those of them that reach far from their centres
    ARRAY(Vec3) centres;      // in their own axes, by id, as far as the last of the shaped bodies

    // The states again, laid out for vector instructions.
    uint32_t block_count;
    SnapshotBlock *blocks;      // by slot / LANES
    FlightBlock *flights;       // by flight_index
    PoseLanes *poses[HISTORY];  // by tick % HISTORY, then by block
    uint32_t *revisions;        // by block: the value of `revision` when it last changed, or 0
    uint32_t revision;          // counts the ticks, and is never 0
} NetSnapshot;

/// All bodies fly alike, and share one block, which then stays in cache.
static inline uint32_t flight_index(uint32_t block) {
    return block < FIRST_BODY_SLOT / LANES ? block : FIRST_BODY_SLOT / LANES;
}

/// Every slot starts empty. The world has at most MAX_BODIES bodies.
void snapshot_create(NetSnapshot *snapshot, const WorldInfo *world, bool has_bonds, uint64_t tick);
void snapshot_destroy(NetSnapshot *snapshot);

/// Goes on to the next tick, at which every slot is as it was until it is set.
void snapshot_advance(NetSnapshot *snapshot);

void snapshot_set_traits(NetSnapshot *snapshot, uint32_t slot, Traits traits);

/// Inlined into the loop over all that a step moved.
static inline void snapshot_set_motion(NetSnapshot *snapshot, uint32_t slot, MotionState motion) {
    SnapshotBlock *block = &snapshot->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    if (motion.mode != MOTION_GONE) {
        // A new thing is taken to have been where it starts.
        uint64_t ticks = block->presence[lane] > 0 ? 1 : HISTORY;
        for (uint64_t tick = snapshot->tick; tick < snapshot->tick + ticks; tick++)
            lanes_set_pose(&snapshot->poses[tick % HISTORY][slot / LANES], lane, motion.pose);
    }
    block->presence[lane] = (float)(motion.mode != MOTION_GONE);
    block->changed[lane] = (uint32_t)snapshot->tick;
    snapshot->states[slot].motion = motion;
    snapshot->revisions[slot / LANES] = snapshot->revision;
}

/// Does nothing to a slot that is empty already.
void snapshot_empty_slot(NetSnapshot *snapshot, uint32_t slot);

/// Call it once a tick. Cameras arrive unevenly, so the one that others see follows smoothly.
void snapshot_follow_camera(NetSnapshot *snapshot, uint32_t player, Pose camera);

/// Of the centre of a scene's body or a prop, by its slot less FIRST_BODY_SLOT. Its own slot does
/// not have that while a piece carries it.
Pose snapshot_body_pose(const NetSnapshot *snapshot, uint32_t body);

/// Returns false when no entity is in `slot`, which may be any number.
bool snapshot_entity_in(const NetSnapshot *snapshot, uint32_t slot, EntityId *id);

/// For the lab's measurements. It borrows `snapshot`.
SlotMap snapshot_slot_map(const NetSnapshot *snapshot);

static inline bool snapshot_is_piece(const NetSnapshot *snapshot, uint32_t slot) {
    return slot >= snapshot->pieces.first_slot;
}

static inline SnapshotPiece *snapshot_piece(const NetSnapshot *snapshot, uint32_t slot) {
    return &snapshot->pieces.items.items[slot - snapshot->pieces.first_slot];
}

/// For any entity.
static inline HomeKind snapshot_home_kind(const NetSnapshot *snapshot, EntityId id) {
    if (!snapshot->pieces.members || id >= snapshot->world.body_count) return HOME_NONE;
    const SnapshotMember *member = &snapshot->pieces.members[id];
    if (member->is_anchored) return HOME_HERE;
    return member->carrier == NO_SLOT ? HOME_NONE : HOME_AWAY;
}

static inline bool snapshot_is_bonded(const NetSnapshot *snapshot, EntityId id) {
    return snapshot_home_kind(snapshot, id) != HOME_NONE;
}

/// The slot that has the entity's motion, which is its piece's if it is carried; or NO_SLOT.
static inline uint32_t snapshot_moving_slot(const NetSnapshot *snapshot, EntityId id) {
    return snapshot_home_kind(snapshot, id) == HOME_AWAY
               ? snapshot->pieces.members[id].carrier
               : slot_allocator_slot_of(&snapshot->slots, id);
}

static inline uint32_t snapshot_ticks_unchanged(const NetSnapshot *snapshot, uint32_t slot) {
    return (uint32_t)snapshot->tick - snapshot->blocks[slot / LANES].changed[slot % LANES];
}
