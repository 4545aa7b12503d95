#pragma once

#include "common/base/error.h"

/// `topple-server` with no subcommand: hosts a world until SIGINT or SIGTERM.
ExitStatus host_main(int argc, char **argv);
