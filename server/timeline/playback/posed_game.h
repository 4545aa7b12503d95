// A game that takes its poses from a keyframe player, to be shown as any other game is.
#pragma once

#include "server/timeline/recording/keyframe_player.h"

/// The game's own entity for one of the keyframe player's shots or props.
typedef struct {
    EntityId id;  // or NO_ENTITY
    int64_t birth_tick;
    uint64_t number;
} ProxyEntity;

/// All zeroes is none.
typedef struct {
    Game game;
    Game fresh;                  // as the scene made it
    ARRAY(ProxyEntity) proxies;  // by the keyframe player's id - body_count
    EntityStates moved;          // scratch
} PosedGame;

/// After a failure there is nothing to free.
bool posed_game_create(PosedGame *posed, const RecordedWorld *world, GameOptions options,
                       Error *error);
void posed_game_destroy(PosedGame *posed);

/// Call it when the keyframe player has done anything but move on within the world.
void posed_game_reset(PosedGame *posed);

/// If the keyframe player is one tick on, the game looks as if it had stepped. `world_settings` is
/// NULL for the scene's own.
void posed_game_follow(PosedGame *posed, const KeyframePlayer *player,
                       const WorldSettings *world_settings);
