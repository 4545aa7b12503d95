#pragma once

#include "common/base/cli/cli.h"

/// `topple-server` with no subcommand: hosts a world. `subcommands` are for the help and for typos.
ExitStatus hosting_main(const CliSubcommand *subcommands, int argc, char **argv);
