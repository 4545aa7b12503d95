// Carries out the orders of the console and of admins, between ticks.
#pragma once

#include "server/host/host_state.h"

void commands_obey(Host *host, Asker asker, const char *line);

/// Obeys the console's next line, unless a load, or the console's own seek or save, is under way.
/// So each line of a script sees the effect of the last.
void commands_attend(Host *host);
