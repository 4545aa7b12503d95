#pragma once

#include "common/base/error.h"

/// All of `topple-soak`.
ExitStatus soak_main(int argc, char **argv);
