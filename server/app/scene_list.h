#pragma once

#include "common/base/error.h"

/// `topple-server scenes`: lists the built-in scenes. argv[0] is "scenes".
ExitStatus scene_list_main(int argc, char **argv);
