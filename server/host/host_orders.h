// Carries out the orders of the console and of admins, between ticks.
#pragma once

#include "server/host/host_state.h"

void orders_obey(Host *host, Asker asker, const char *line);

/// Changes to a world that has finished loading, or begins the one that the referee asks for, or
/// else obeys the console's next line. So each line of a script sees the effect of the last.
void orders_attend(Host *host);
