// The arguments of the orders that use the lab. No I/O.
#pragma once

#include "server/host/console/command.h"

/// Reads `text` into `request`. For a law, it fills in only that one.
bool lab_command_read(ConsoleCommand *command, Error *error);

/// The request that the order stands for, in a world with these laws.
LabRequest lab_command_request(const ConsoleCommand *command, WorldSettings present);
