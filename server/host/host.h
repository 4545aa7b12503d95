#pragma once

#include "common/base/error.h"

/// `topple-server` with no subcommand: hosts a world until it is told to stop.
ExitStatus host_main(int argc, char **argv);
