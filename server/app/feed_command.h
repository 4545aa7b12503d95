// `topple-server feed`, which `topple render` runs. It writes common/protocol/tick_feed.h.
#pragma once

#include "common/base/error.h"

/// argv[0] is "feed".
ExitStatus feed_main(int argc, char **argv);
