// A server that shows a recording, in place of a world of its own.
#pragma once

#include "server/host/host_state.h"

/// Opens the file of --watch, and holds it at its start until someone joins. A failure is bad
/// input.
bool host_cinema_open(Host *host, Error *error);

/// Accepts a host that has none.
void host_cinema_close(Host *host);

/// Plays the recording for one of the host's ticks.
TickResult host_cinema_advance(Host *host, Nanoseconds now);
