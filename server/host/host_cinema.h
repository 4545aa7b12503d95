// A server that shows a recording, in place of a world of its own.
#pragma once

#include "server/host/host_state.h"

/// Opens the file of --watch, and holds it at its start until someone joins. A failure is bad
/// input.
bool screening_open(Host *host, Error *error);

/// Accepts a host that has none.
void screening_close(Host *host);

/// Plays the recording for one of the host's ticks.
Showing screening_advance(Host *host, Nanoseconds now);
