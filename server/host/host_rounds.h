// Carries word between the referee and the rest of a hosted server.
#pragma once

#include "server/host/host_state.h"

/// Call it with each new world, before its first step.
void rounds_begin(Host *host);

/// Call it after each step, before the clients are told of it.
void rounds_observe(Host *host);

void rounds_follow_player(Host *host, const SessionEvent *event);

/// Tells those who look for servers on the LAN how this one stands.
void rounds_advertise(Host *host);
