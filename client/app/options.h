// The command line of `topple`.
#pragma once

#include "client/connection/connection.h"
#include "client/connection/hosting.h"
#include "client/settings/preferences.h"
#include "common/base/cli/cli.h"

typedef struct {
    bool starts_in_menu, is_hosting;
    HostingOptions hosting;  // its password is also the one to join with
    Address server;          // when not hosting
    LinkFaults faults;
    Overrides overrides;
    int64_t max_fps;  // 0 for the screen's rate
} Options;

/// Returns true when the game should start. Otherwise it has printed the help, the version or an
/// error, and the program should exit with `status`. `subcommands` are for the help and for typos.
bool options_read(Options *options, const CliSubcommand *subcommands, int argc, char *const *argv,
                  ExitStatus *status);

/// The same for `topple watch`. argv[0] is "watch".
bool options_read_watching(Options *options, int argc, char *const *argv, ExitStatus *status);
