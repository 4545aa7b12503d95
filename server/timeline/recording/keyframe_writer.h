// Follows a game, and writes keyframes at a cost that follows what moves, not the world's size.
#pragma once

#include "server/game/game.h"
#include "server/timeline/recording/keyframe.h"

/// What a reader knows of an entity.
typedef struct {
    PoseCode code;
    uint32_t generation;  // 0 for none
} WrittenEntity;

/// All zeroes is ready for keyframes_put_full.
typedef struct {
    ARRAY(WrittenEntity) written;  // by id
    ARRAY(uint64_t) dirty;         // a bit for each id that may differ from what was written
    EntityStates moved;            // scratch
} KeyframeWriter;

/// Appends an entry for every living entity. A new world must begin with this.
void keyframes_put_full(KeyframeWriter *writer, const Game *game, Bytes *out);

/// Call after every step.
void keyframes_observe(KeyframeWriter *writer, const Game *game);

/// Appends an entry for each entity that has changed since the last keyframe.
void keyframes_put_moves(KeyframeWriter *writer, Game *game, Bytes *out);

void keyframes_free(KeyframeWriter *writer);
