#pragma once

#include "common/base/error.h"

/// `topple-server` with no subcommand: reads the flags, and hosts a world.
ExitStatus hosting_main(int argc, char **argv);
