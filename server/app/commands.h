// The commands of topple-server, each in a file of its own.
#pragma once

#include "common/base/cli/cli.h"

CliMain check_main, feed_main, replay_main, scene_list_main, sim_main;

/// `subcommands` are for the help and for typos.
ExitStatus hosting_main(const CliSubcommand *subcommands, int argc, char **argv);
