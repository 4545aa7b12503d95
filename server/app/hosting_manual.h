#pragma once

#include "common/base/cli.h"

/// What the help and the man page say of `topple-server`, besides its flags.
extern const CliManual hosting_manual;
