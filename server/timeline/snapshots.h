// Copies of a game at some of its ticks. Every seek, in a live game or in a recording, restores the
// last snapshot that is not after its goal, and steps from there with the same commands as before.
#pragma once

#include "server/game/game.h"

/// For the snapshots of one timeline together.
#define SNAPSHOT_BUDGET_BYTES ((size_t)256 << 20)

/// ns of each of the host's ticks that a seek may take, so that the players stay connected.
#define SEEK_TIME_PER_TICK 10000000

typedef struct {
    uint64_t tick;    // as the owner counts them
    uint64_t offset;  // in a recording, of the chunk that follows
    Game game;
} Snapshot;

/// All zeroes but for the budget is empty.
typedef struct {
    size_t budget, bytes;
    ARRAY(Snapshot) list;  // by tick
    Game spare;            // one that was trimmed, whose memory the next will use
} Snapshots;

/// About what one copy of the game takes.
size_t snapshot_bytes(const Game *game);

/// Does nothing if that tick has one. Beyond the budget, the others thin out with their distance
/// from it, so that a short way back stays quick.
void snapshots_add(Snapshots *snapshots, const Game *game, uint64_t tick, uint64_t offset);

/// The last from `first` to `last`, or NULL.
const Snapshot *snapshots_find(const Snapshots *snapshots, uint64_t first, uint64_t last);

/// Drops those that no seek to a tick from `first` to `last` would start from.
void snapshots_trim(Snapshots *snapshots, uint64_t first, uint64_t last);

/// Leaves it empty, with its budget.
void snapshots_free(Snapshots *snapshots);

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
