// Tells the referee what happens, and the players how their round stands.
#pragma once

#include "server/game/modes/referee.h"
#include "server/session/sessions.h"
#include "server/timeline/timeline.h"

/// Call it with each new world, before its first step.
void rounds_begin(Referee *referee, Sessions *sessions, const Game *game, const Name *scene);

/// Call both on each tick of a live game, before updates are made. The first only reads the game.
void rounds_observe(Referee *referee, const TimelineTick *tick);
void rounds_announce(Referee *referee, Sessions *sessions);

void rounds_follow_player(Scoreboard *board, const SessionEvent *event);
