// What the players are to see on one tick of the host's clock, which never stops. The game's own
// clock can: the lab pauses it, slows it and turns it back.
#pragma once

#include "common/protocol/lab.h"
#include "server/game/game.h"

/// Since the last showing.
typedef enum {
    TICK_STEPPED,  // one game_step has run, and its lists are news
    TICK_STILL,    // nothing has changed
    TICK_JUMPED,   // anything may have: time moved otherwise, or a paused world was changed
} TickChange;

typedef struct {
    Game *game;
    TickChange news;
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
