// What the help and the man pages say of `topple` and `topple watch`, besides their flags.
#pragma once

#include "common/base/cli.h"

/// It lists no subcommands: those are main's.
extern const CliManual play_manual;

extern const CliManual watch_manual;
