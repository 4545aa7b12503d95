// A game on real physics, its referee, and a host that resets the world when asked to.
#pragma once

#include "server/game/modes/referee.h"
#include "tests/support/test.h"

#define SECONDS(count) ((int)((count)*TICKS_PER_SECOND))
#define MATCH_TEST(test) cmocka_unit_test_setup_teardown(test, match_setup, match_teardown)

enum { ADA, BO, ROUND_TICKS = 20 * TICKS_PER_SECOND };

typedef struct {
    Scene scene;
    Game game;
    Referee referee;
    GameCommands commands;
    Line result;  // the latest
    int resets;
} Match;

/// Starts with an empty scene, to build in.
int match_setup(void **state);
int match_teardown(void **state);

/// Returns the definition, to change before the next body is added.
tp_body_def *add_body(Match *match, tp_shape shape, Vec3 position);

/// Dominoes 1 m high and 0.6 m apart, from the origin along -Z at this `x`.
void add_dominoes(Match *match, float x, int count);

/// Makes the world, with Ada and Bo in their places.
void match_open(Match *match, Mode mode);
void match_reset(Match *match);

/// The name's first letter is the token.
void match_join(Match *match, uint32_t player, const char *name);

/// Along -Z, in the next step.
void match_fire(Match *match, uint32_t player, ShotType type, Vec3 from);

void match_run(Match *match, int ticks);

/// Returns how many ticks it took.
int match_run_until(Match *match, RoundPhase phase);

uint32_t score_of(const Match *match, uint32_t player);
