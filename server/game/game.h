// The world that is played in: a scene's bodies, the shots, and the commands that change them.
// It does no I/O, and a scene and the commands of each tick decide every bit of it.
#pragma once

#include "server/game/commands.h"
#include "server/game/explosives.h"
#include "server/game/joints.h"

/// Identifies the results that a scene and its commands give. Raise it with any change to them, in
/// the physics, the shots or the builders: a recording is stepped again only by its own version.
#define SIMULATION_VERSION 7

/// Leaves room to count for longer than any game lasts, in a signed number too.
#define GAME_MAX_FIRST_TICK (UINT64_C(1) << 62)

/// Bounds a step's work. Any more fireballs that hit in the same step bounce, and any more
/// explosive bodies wait.
#define MAX_BLASTS_PER_STEP 16

/// Zero leaves a setting at the default of the physics.
typedef struct {
    int threads;
    int iterations;
    tp_simd simd;
    uint64_t (*clock)(void);  // times the phases of each step
    uint64_t first_tick;      // where the count begins; the scene's shots are timed from it
    uint32_t max_bodies;  // game_create_from_text refuses a larger scene before it builds any of it
    bool is_posed;        // it will never be stepped, so it has no bonds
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

    // J that world settings, props and grips have put in so far. What a deleted body took away is
    // in the physics' `removed_energy`.
    double lab_energy;

    uint32_t body_count;  // the scene's, with any that have left the world
    uint32_t bond_count;  // that were whole as it began
    Entities entities;
    Joints joints;
    Explosives explosives;
    ARRAY(Blast) blasts;  // of the last step
    Pushes pushes;
    bool is_tick_open;  // game_begin_tick has been called since the last step

    tp_world *world;
    uint64_t steps_run;  // in this world's own memory, whatever has been copied over it
    Material ground;
    BodyPaths paths;    // of kinematic bodies
    SceneShots script;  // the scene's shots
    size_t script_fired;
    uint64_t player_shots_fired;
    ARRAY(tp_body_state) moved;  // scratch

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

/// Empties the lists of what the last step did, which then gather until the end of the next.
/// game_apply and game_step call it, and only the first call of a tick does anything.
void game_begin_tick(Game *game);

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

/// As the scene has tuned it.
ShotSpec game_shot_spec(const Game *game, ShotType type);

/// Whether this is a scene's body or a prop that is in the world. Any number may be asked for.
bool game_has_body(const Game *game, EntityId id);

/// N: the size of its mean force over the last step in which it was awake. One that has ended has
/// none, but for the step that broke it.
float game_joint_force(const Game *game, JointId id);

/// How many of the bonds that were whole as it began no longer are.
uint32_t game_broken_bonds(const Game *game);

/// Covers every bit of every pose and velocity.
uint64_t game_hash(const Game *game);
