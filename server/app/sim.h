#pragma once

#include "common/base/error.h"

/// `topple-server sim`: steps a scene as fast as it can, with no network. argv[0] is "sim".
ExitStatus sim_main(int argc, char **argv);
