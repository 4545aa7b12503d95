#pragma once

#include "common/base/error.h"

/// `topple-server replay`: steps a recording again and checks it, or plays its keyframes. argv[0]
/// is "replay".
ExitStatus replay_main(int argc, char **argv);
