// Carries word between the lab and the rest of a hosted server: who may use it, what they ask, and
// what everyone is told.
#pragma once

#include "server/host/host_state.h"
#include "server/lab/requests.h"

/// For which the history is kept after the last admin has left, in case of a lost connection.
#define HISTORY_LINGER (60 * SECOND)

/// Call it with each new world, before its first step.
void host_lab_begin_world(Host *host);

/// Runs the world for one of the host's ticks, with the players' shots and grips.
TickResult host_lab_advance(Host *host, Nanoseconds now);

/// Checks the asker's rights, carries the order out, and tells the others. A refusal is a sentence
/// for the asker.
bool host_lab_obey(Host *host, Asker asker, const LabAction *action, Error *refusal);

/// Call it on each tick. It tells of the settings that changed too fast to be told at once.
void host_lab_tell_settled(Host *host, Nanoseconds now);

void host_lab_follow_player(Host *host, const SessionEvent *event, Nanoseconds now);

/// For the console, such as "paused at tick 90; the history has ticks 0 to 120".
Line host_lab_describe(const Host *host);
