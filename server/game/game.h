// The world that is played in: a scene's bodies, the shots, and the commands that change them.
// It does no I/O, and a scene and the commands of each tick decide every bit of it.
#pragma once

#include "common/protocol/lab.h"
#include "server/scene/scene.h"
#include "server/scene/text.h"

/// Names the bits that a scene and its commands give. Raise it with any change to them, in the
/// physics, the shots or the builders: a recording is stepped again only by its own version.
#define SIMULATION_VERSION 3

/// Leaves room to count for longer than any game lasts, in a signed number too.
#define GAME_MAX_FIRST_TICK (UINT64_C(1) << 62)

/// m/s: the most that one blast adds to a body's speed, however light it is.
#define BLAST_MAX_SPEED 20.0f

/// Bounds a step's work. Any more fireballs that hit in the same step bounce, and burst later.
#define MAX_BLASTS_PER_STEP 16

/// Small and dense. A scene's bodies have the ids below `body_count`, in the scene's order, and
/// these are never reused. Shots and props share the MAX_REUSED_IDS above, which are reused, but
/// not in the step that freed them.
typedef uint32_t EntityId;
typedef ARRAY(EntityId) EntityIds;

#define NO_ENTITY UINT32_MAX
#define MAX_REUSED_IDS (MAX_SHOTS + MAX_PROPS)

/// What never changes in an entity's life. It stays readable after removal, until the id is reused.
typedef struct {
    tp_shape shape;
    tp_body body;
    float mass;
    uint32_t generation;  // 1 at the id's first use, and one more at each reuse
    uint32_t colour;      // 0xRRGGBB or NO_COLOUR
    bool is_static;
    bool is_alive;
    bool is_prop;  // a body that a command spawned
} Entity;

/// A body's own, which the laws may override.
typedef struct {
    float friction, restitution;
    float linear_damping, angular_damping;
} Material;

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
    Pose pose;
    Vec3 velocity, angular_velocity;  // world axes
    bool awake;
} EntityState;

typedef ARRAY(EntityState) EntityStates;

/// A fireball that burst.
typedef struct {
    EntityId shot;
    Vec3 centre;
    float radius, impulse;  // m, and N s at the centre
} Blast;

/// What a blast did to a body, as the step ended.
typedef struct {
    EntityId shot;
    Vec3 impulse, point;  // world axes
    EntityState before, after;
} Push;

/// It starts unturned and at rest, and is of the material that a scene's body has by default.
typedef struct {
    tp_shape shape;
    Vec3 position;
    float mass;
    uint32_t colour;  // 0xRRGGBB or NO_COLOUR
    bool is_static;
} Prop;

/// One tick's pull on a body. Whoever holds the body gives one on each tick.
typedef struct {
    EntityId id;
    Vec3 point;   // in the body's own axes
    Vec3 target;  // where that point should be
} Grip;

/// The last two do nothing to a shot, or to what is not in the world.
typedef enum {
    GAME_COMMAND_FIRE,
    GAME_COMMAND_SET_WORLD_SETTINGS,  // shots keep their own flight and material
    GAME_COMMAND_SPAWN,
    GAME_COMMAND_DELETE,
    GAME_COMMAND_GRIP,
} GameCommandKind;

/// A change to the world. It is plain data, checked by whoever took it from outside.
typedef struct {
    GameCommandKind kind;
    union {
        Firing fire;
        WorldSettings world_settings;
        Prop prop;
        EntityId deleted;
        Grip grip;
    };
} GameCommand;

typedef ARRAY(GameCommand) GameCommands;

/// How to compute. Zero leaves a setting at the default of the physics.
typedef struct {
    int threads;
    int iterations;
    tp_simd simd;
    uint64_t (*clock)(void);  // times the phases of each step
    uint64_t first_tick;      // where the count begins; the scene's shots are timed from it
    uint32_t max_bodies;  // game_create_from_text refuses a larger scene before it builds any of it
} GameOptions;

/// Others read these fields, and only this folder writes them.
typedef struct {
    uint64_t tick;  // `first_tick`, and one more for each step that has run
    uint64_t first_tick;
    bool has_ground;
    Pose start_view;
    Challenge challenge;
    BlastSpec blast;
    int threads;
    WorldSettings world_settings;

    // J that laws, props and grips have put in so far. What a deleted body took away is in the
    // physics' `removed_energy`.
    double lab_energy;

    uint32_t body_count;      // the scene's, with any that have left the world
    ARRAY(Entity) entities;   // by id
    EntityIds live_shots;     // oldest first
    size_t player_shot_room;  // how many more shots players may have in flight
    EntityIds live_props;     // oldest first
    size_t prop_room;         // a removed prop's place is free after the next step

    // What the last step did. A shot that left the world in its first step is in both. Before the
    // first step, `spawned` has the scene's shots of tick 0, and never its bodies. The first
    // game_apply of a tick empties these, and they then gather until the end of that tick's step.
    EntityIds spawned, removed;
    ARRAY(Blast) blasts;
    ARRAY(Push) pushes;

    bool is_tick_open;  // game_apply has been called since the last step

    tp_world *world;
    uint64_t steps_run;  // in this world's own memory, whatever has been copied over it
    Material ground;
    ARRAY(Material) materials;  // by id
    ARRAY(Shot) shots;          // by id - body_count
    EntityIds free_ids;
    SceneShots script;  // the scene's shots
    size_t script_fired;
    uint64_t player_shots_fired;
    ARRAY(tp_body_state) moved;  // scratch
    EntityIds struck;            // scratch

    Lesson lesson;  // the scene's, for the lab to carry out
} Game;

/// The game keeps nothing of `scene`. It fails only on options that the physics refuses.
bool game_create(Game *game, const Scene *scene, GameOptions options, Error *error);

/// Parses the scene first, and fails on a bad one too.
bool game_create_from_text(Game *game, const SceneText *text, GameOptions options, Error *error);

void game_destroy(Game *game);

/// Makes `game` a copy of `from` that steps on `threads` threads.
void game_create_copy(Game *game, const Game *from, int threads);

/// Gives `to` the state of `from`, and the same bits from here on. It keeps its own threads and
/// reuses its memory. If it is all zeroes it is created, with one thread.
void game_copy(Game *to, const Game *from);

/// Whether game_apply and game_step may be given this command.
bool game_command_is_valid(const GameCommand *command);

/// Applies a command at the current tick, with the same bits as if game_step had been given it.
/// A shot beyond `player_shot_room` does nothing, and nor does a prop beyond `prop_room`.
void game_apply(Game *game, const GameCommand *command);

/// Applies the commands in order, and advances by one tick. `commands` may be NULL.
void game_step(Game *game, const GameCommands *commands);

/// Replaces `states` with those of the living entities that the last step moved. One that came to
/// rest in it is listed with `awake` false. The cost follows their number, not the world's size.
void game_list_moved(Game *game, EntityStates *states);

/// The entity must be alive.
EntityState game_entity_state(const Game *game, EntityId id);

/// NULL for one of the scene's bodies, and for a prop.
const Shot *game_shot(const Game *game, EntityId id);

/// Whether this is a scene's body or a prop that is in the world. Any number may be asked for.
bool game_has_body(const Game *game, EntityId id);

/// What the present laws make of a body's or the ground's own material.
Material game_effective_material(const Game *game, Material own);

bool world_settings_are_equal(const WorldSettings *a, const WorldSettings *b);

/// Covers every bit of every pose and velocity.
uint64_t game_hash(const Game *game);
