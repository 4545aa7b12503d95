#pragma once

#include "common/base/cli.h"

/// All that `topple-server` does besides hosting.
extern const CliSubcommand server_subcommands[];
