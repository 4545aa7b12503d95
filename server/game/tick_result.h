// What happened to the game in one tick of the host's clock. That clock never stops, but the game's
// own can be paused, slowed and rewound.
#pragma once

#include "common/protocol/lab.h"
#include "server/game/game.h"

/// Since the last tick of the host.
typedef enum {
    TICK_STEPPED,  // one game_step has run, and the game lists what it did
    TICK_STILL,    // nothing has changed
    TICK_JUMPED,   // anything may have changed: by a seek, or by a command in a pause
} TickChange;

typedef struct {
    Game *game;
    TickChange change;
    float speed;     // of the game's clock: 1, less in slow motion, and 0 in a pause
    float fraction;  // how much of the last step to show: below 1 only in slow motion
    LabTime time;
    uint64_t step_time;  // ns that the last step took
} TickResult;

/// Of a game that has just stepped, with no lab.
static inline TickResult tick_result_of(Game *game) {
    uint64_t tick = game->tick - game->first_tick;
    return (TickResult){game, TICK_STEPPED, .speed = 1, .fraction = 1, .time = {tick, tick, tick}};
}
