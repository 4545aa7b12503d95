// With --lab: what the soak's players ask of the lab, at random, and how the server obeys.
#pragma once

#include "server/lab/lab.h"
#include "tests/soak/crowd.h"

/// Call it on each tick of a storm. Between them the guests make about one request a second.
void experiments_ask(Crowd *crowd, const Game *game, Random *random);

/// Returns whether the event was a request that the lab took.
bool experiments_follow(Lab *lab, const SessionEvent *event);

void experiments_move_hands(Lab *lab, const Sessions *sessions);

/// Lets go of everything, and heads for the furthest tick.
void experiments_end(Lab *lab);
