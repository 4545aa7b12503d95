// What each command does. For this folder alone: others call game_apply or game_step.
#pragma once

#include "server/game/game.h"

void command_carry_out(Game *game, const GameCommand *command);
