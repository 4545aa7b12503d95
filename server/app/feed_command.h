// `topple-server feed`, which `topple render` runs: common/protocol/tick_feed.h says what it
// writes.
#pragma once

#include "common/base/error.h"

/// argv[0] is "feed".
ExitStatus feed_main(int argc, char **argv);
