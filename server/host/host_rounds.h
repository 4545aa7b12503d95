// Carries word between the referee and the rest of a hosted server.
#pragma once

#include "server/host/host_state.h"

/// Tells the players what the scene that is shown is called.
void rounds_name_scene(Host *host);

/// Call it with each new world, before its first step.
void rounds_begin(Host *host);

/// Call it on each tick, before the clients are shown it.
void rounds_observe(Host *host, TickChange news);

void rounds_follow_player(Host *host, const SessionEvent *event);

/// Tells those who look for servers on the LAN how this one stands.
void rounds_advertise(Host *host);
