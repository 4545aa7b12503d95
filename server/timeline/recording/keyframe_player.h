// Plays a recording's keyframes, with no physics, so it serves any simulation version.
#pragma once

#include "server/game/game.h"
#include "server/timeline/recording/keyframe.h"
#include "server/timeline/recording/reader.h"

/// An entity on its way from one keyframe to the next. Ticks are the recording's.
typedef struct {
    PoseCode from, to;
    uint64_t from_tick, to_tick;
    bool exists;

    int64_t birth_tick;  // of a shot or a prop; negative for a shot from before the file began
    bool is_prop;
    Prop prop;  // without a position

    // Of a shot.
    uint64_t number;
    uint32_t owner;
    ShotType type;
} KeyframeEntity;

typedef struct {
    bool exists;
    uint64_t break_tick;  // the recording's; UINT64_MAX for none so far
    float force;          // N, that broke it
} KeyframeJoint;

typedef struct {
    RecordingReader *reader;
    uint64_t tick;                   // of the recording
    ARRAY(KeyframeEntity) entities;  // by id; shots and props come after the world's `body_count`
    ARRAY(KeyframeJoint) joints;     // by id

    uint64_t undone;       // the world's, as of the keyframe that is shown
    uint64_t known_until;  // the tick up to which the entities hold
    bool has_waiting_moves;
} KeyframePlayer;

/// Borrows an open reader, on which recording_seek_keyframe may have been called.
KeyframePlayer keyframe_player_start(RecordingReader *reader);

/// Do not call it again once it has ended or failed. It never gives REPLAY_DIFFERS.
ReplayResult keyframe_player_next(KeyframePlayer *player, Error *error);

/// The tick that the game had.
uint64_t keyframe_player_game_tick(const KeyframePlayer *player);

/// Returns false when that entity is not in the world now. Between keyframes a pose is
/// interpolated. The velocities are the mean between them, and `awake` means that it moves.
bool keyframe_player_entity_state(const KeyframePlayer *player, EntityId id, EntityState *state);

/// Any id may be asked for. Keyframes have a `force` only for the tick at which it broke the joint,
/// and it is otherwise 0.
JointStatus keyframe_player_joint(const KeyframePlayer *player, JointId id, float *force);

void keyframe_player_free(KeyframePlayer *player);
