// Copies of a game at some of its ticks. A seek that resimulates, live or recorded, restores the
// last checkpoint that is not after its goal, and steps from there with the same commands as
// before.
#pragma once

#include "server/game/game.h"

/// For the checkpoints of one timeline together.
#define CHECKPOINT_BUDGET_BYTES ((size_t)256 << 20)

/// ns of each of the host's ticks that a seek may take, so that the players stay connected.
#define SEEK_TIME_PER_TICK 10000000

typedef struct {
    uint64_t tick;    // as the owner counts them
    uint64_t offset;  // in a recording, of the chunk that follows
    Game game;
} Checkpoint;

/// All zeroes but for the budget is empty.
typedef struct {
    size_t budget, bytes;
    ARRAY(Checkpoint) list;  // by tick
    Game spare;              // one that was trimmed, whose memory the next will use
} Checkpoints;

/// About what one copy of the game takes.
size_t checkpoint_bytes(const Game *game);

/// Does nothing if that tick has one. Beyond the budget, the others thin out with their distance
/// from it, so that a short way back stays quick.
void checkpoints_add(Checkpoints *checkpoints, const Game *game, uint64_t tick, uint64_t offset);

/// The last from `first` to `last`, or NULL.
const Checkpoint *checkpoints_find(const Checkpoints *checkpoints, uint64_t first, uint64_t last);

/// Drops those that no seek to a tick from `first` to `last` would start from.
void checkpoints_trim(Checkpoints *checkpoints, uint64_t first, uint64_t last);

/// Leaves it empty, with its budget.
void checkpoints_free(Checkpoints *checkpoints);

/// How much of a seek is done in one of the host's ticks.
typedef struct {
    uint64_t (*clock)(void);
    uint64_t start;
    int steps_left;
} SeekSlice;

/// It lasts for SEEK_TIME_PER_TICK or, where `clock` is NULL, for so many steps.
SeekSlice seek_slice_begin(uint64_t (*clock)(void), int steps);

/// Call it after each step.
bool seek_slice_is_over(SeekSlice *slice);
