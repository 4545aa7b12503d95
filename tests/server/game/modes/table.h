// A game on real physics, its referee, and a host that resets the world when asked to.
#pragma once

#include "server/game/modes/referee.h"
#include "tests/support/test.h"

#define SECONDS(count) ((int)((count)*TICKS_PER_SECOND))
#define ON_TABLE(test) cmocka_unit_test_setup_teardown(test, table_set, table_clear)

enum { ADA, BO, ROUND_TICKS = 20 * TICKS_PER_SECOND };

typedef struct {
    Scene scene;
    Game game;
    Referee referee;
    GameCommands commands;
    Line news;  // the latest
    int resets;
} Table;

/// Starts with an empty scene, to build in.
int table_set(void **state);
int table_clear(void **state);

/// Returns the definition, to change before the next body is added.
tp_body_def *add_body(Table *table, tp_shape shape, Vec3 position);

/// Dominoes 1 m high and 0.6 m apart, from the origin along -Z at this `x`.
void add_dominoes(Table *table, float x, int count);

/// Makes the world, with Ada and Bo in their places.
void table_open(Table *table, Mode mode);
void table_reset(Table *table);

/// The name's first letter is the token.
void table_join(Table *table, uint32_t player, const char *name);

/// Along -Z, in the next step.
void table_fire(Table *table, uint32_t player, ShotType type, Vec3 from);

void table_run(Table *table, int ticks);

/// Returns how many ticks it took.
int table_run_until(Table *table, RoundPhase phase);

uint32_t score_of(const Table *table, uint32_t player);
