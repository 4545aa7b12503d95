// A game's commands as bytes. Each has its kind and its size, so that kinds can be added.
#pragma once

#include "server/game/game.h"
#include "server/timeline/recording/bytes.h"

/// All of a prop but its position, which keyframes store too. What is taken is not checked.
void journal_put_shape(Bytes *out, const Prop *prop);
Prop journal_take_shape(Cursor *in);

/// World settings that a game would refuse fail the cursor.
void journal_put_world_settings(Bytes *out, const WorldSettings *world_settings);
WorldSettings journal_take_world_settings(Cursor *in);

void journal_put(Bytes *out, const GameCommand *command);

/// Gives only a command that game_step can take. The error is the cause alone.
bool journal_take(Cursor *in, GameCommand *command, Error *error);
