// The command line of `topple`.
#pragma once

#include "client/app/local_server.h"
#include "client/connection/connection.h"
#include "client/render/quality.h"

typedef struct {
    bool is_hosting;
    Hosting hosting;         // when hosting
    Address server;          // otherwise
    const Quality *quality;  // NULL for the one that suits the machine
    Joining joining;
} Options;

/// Returns true when the game should start. Otherwise it has printed the help, the version or an
/// error, and the program should exit with `status`.
bool options_read(Options *options, int argc, char *const *argv, ExitStatus *status);
