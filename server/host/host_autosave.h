// Carries word between the state folder and the rest of a hosted server.
#pragma once

#include "server/host/host_state.h"

/// Takes hold of the folder, and reads the records. Call it once the port is ours: a server that is
/// stopping lets go of its folder before its port, so its successor finds the same one free.
ExitStatus host_autosave_open(Host *host, Error *error);

/// Call it on each tick, with what the tick did to the world.
void host_autosave_attend(Host *host, TickChange news, Nanoseconds now);

/// Saves the game now, unless a write is under way.
void host_autosave_hurry(Host *host);

void host_autosave_finish(Host *host);
