// Whether and when to try again after a connection ends. It is free of I/O.
#pragma once

#include <stdbool.h>

#include "common/protocol/time.h"

#define REJOIN_FIRST_PAUSE (250 * MILLISECOND)  // which doubles with each try
#define REJOIN_LONGEST_PAUSE (8 * SECOND)
#define REJOIN_PATIENCE (300 * SECOND)
#define REJOIN_PATIENCE_AFTER_STOP (60 * SECOND)  // enough for a restart

typedef struct {
    Nanoseconds next_try_at, pause, gives_up_at;
} Rejoin;

/// For a game that ended with `farewell`. Returns false if coming back would be unwelcome or vain.
bool rejoin_begin(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now);

/// For a try that ended with `farewell`. Returns false when it is time to give up.
bool rejoin_continue(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now);
