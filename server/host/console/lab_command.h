// The arguments of the commands that use the lab. No I/O.
#pragma once

#include "server/host/console/command.h"

/// Reads `text` into `request`. Of the world settings, it fills in only the one that is named.
bool lab_command_read(ConsoleCommand *command, Error *error);

/// The request that the command stands for, in a world with these settings.
LabRequest lab_command_request(const ConsoleCommand *command, WorldSettings present);
