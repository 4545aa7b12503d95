// `topple render`. docs/recordings.md is the manual.
#pragma once

#include "common/base/error.h"

/// argv[0] is "render". Errors have been reported.
ExitStatus render_main(int argc, char **argv);
