// What is in a game's world: the scene's bodies, shots, and props, which are bodies that a command
// spawned. Each is one body of the physics, which alone holds its pose.
#pragma once

#include "common/protocol/lab.h"
#include "server/scene/scene.h"

/// Small and dense. A scene's bodies have the first ids, in the scene's order, and these are never
/// reused. Shots and props share the MAX_REUSED_IDS above, which are reused, but not in the step
/// that freed them.
typedef uint32_t EntityId;
typedef ARRAY(EntityId) EntityIds;

#define NO_ENTITY UINT32_MAX
#define MAX_REUSED_IDS (MAX_SHOTS + MAX_PROPS)

/// What never changes in an entity's life. It stays readable after removal, until the id is reused.
typedef struct {
    tp_shape shape;  // its geometry lasts as long as the Entities, or a copy of them
    tp_body body;
    Vec3 centre;  // of mass, in its own axes
    float mass;
    float mortar;         // Pa, or 0
    uint32_t generation;  // 1 at the id's first use, and one more at each reuse
    uint32_t colour;      // 0xRRGGBB or NO_COLOUR
    Finish finish;
    bool is_static, is_kinematic;
    bool is_alive;
    bool is_prop;
} Entity;

/// Whether forces and impulses move it.
static inline bool entity_is_dynamic(const Entity *entity) {
    return !entity->is_static && !entity->is_kinematic;
}

/// A body's own, which the world settings may override.
typedef struct {
    float friction, restitution;
    float linear_damping, angular_damping;
} Material;

/// The settings that few bodies have.
typedef struct {
    EntityId id;
    tp_vec3 force, torque;
    uint32_t locked_axes;
    float rolling_resistance;
} BodyExtras;

/// The owner of the shots that a scene fires.
#define NO_PLAYER UINT32_MAX

typedef struct {
    ShotType type;
    uint32_t owner;    // a player, or NO_PLAYER
    uint32_t fire_id;  // the owner's own number for it; for a scene's shot, its index there
    Pose camera;       // finite, inside TP_WORLD_EXTENT, and with a unit orientation
} Firing;

typedef struct {
    Firing firing;
    uint64_t birth_tick;  // when it was at the muzzle
    uint64_t number;      // never reused: a scene's shots by their index, then players' in order
} Shot;

typedef struct {
    EntityId id;
    Pose pose;                        // of its origin
    Vec3 velocity, angular_velocity;  // world axes; of its centre of mass
    bool awake;
} EntityState;

typedef ARRAY(EntityState) EntityStates;

/// It starts unturned and at rest, and is of the material that a scene's body has by default.
typedef struct {
    tp_shape shape;  // a box, a sphere or a capsule
    Vec3 position;
    float mass;
    uint32_t colour;  // 0xRRGGBB or NO_COLOUR
    bool is_static;
} Prop;

typedef struct {
    Entity *items;  // by id
    size_t count, capacity;
    ARRAY(Material) materials;  // by id
    ARRAY(BodyExtras) extras;   // of the scene's bodies that have any
    Geometries geometries;      // of the scene's bodies; no shot or prop has one
    ARRAY(Shot) shots;          // by id - first_reused
    ShotTunings tunings;
    EntityId first_reused;
    EntityIds free_ids;

    EntityIds live_shots, live_props;  // oldest first
    size_t player_shot_room;           // how many more shots players may have in flight
    size_t prop_room;                  // a removed prop's place is free after the next step

    // What the last step did. A shot that left the world in its first step is in both. Before the
    // first step, `spawned` has the scene's shots of tick 0, and never its bodies.
    EntityIds spawned, removed;
} Entities;

/// Adds the scene's bodies to `world`.
void entities_create(Entities *entities, tp_world *world, const Scene *scene);

/// Reuses the memory of `to`, which may be all zeroes.
void entities_copy(Entities *to, const Entities *from);

void entities_destroy(Entities *entities);

/// Frees the ids that the last step removed, and empties `spawned` and `removed`.
void entities_begin_tick(Entities *entities);

/// These two give NO_ENTITY when there is no room. A scene's own shots always have room.
EntityId entities_add_shot(Entities *entities, tp_world *world, const Shot *shot);
EntityId entities_add_prop(Entities *entities, tp_world *world, const Prop *prop);

/// The entity is alive, though the physics may have removed its body. A shot stays in `live_shots`
/// until entities_prune_shots.
void entities_remove(Entities *entities, tp_world *world, EntityId id);
void entities_prune_shots(Entities *entities);

/// NULL for one of the scene's bodies, and for a prop.
const Shot *entities_shot(const Entities *entities, EntityId id);

EntityState entity_state_of(const tp_body_state *body);

/// The entity must be alive.
EntityState entity_state(const Entity *entity, const tp_world *world);

/// Where its centre of mass is, with its origin at `pose`.
static inline Vec3 entity_centre(const Entity *entity, Pose pose) {
    if (!entity->shape.geometry) return pose.position;
    return vec3_add(pose.position, quat_rotate(pose.orientation, entity->centre));
}

static inline Pose entity_centre_pose(const Entity *entity, Pose pose) {
    return (Pose){entity_centre(entity, pose), pose.orientation};
}

tp_body_def prop_body(const Prop *prop);
