#pragma once

#include "common/base/error.h"

/// `topple-server check`: validates a scene, and warns of what is probably a mistake.
ExitStatus check_main(int argc, char **argv);
