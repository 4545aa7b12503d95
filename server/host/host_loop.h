// A hosted world's ticks, in real time.
#pragma once

#include "server/host/host_state.h"

/// Returns when a stop is requested, or the duration is over.
void host_run(Host *host);
