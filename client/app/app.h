// Assembles the client's parts, and runs its frames.
#pragma once

#include "client/app/options.h"

/// Plays until the player quits or a signal asks us to stop. Errors have been reported.
ExitStatus app_run(const Options *options);
