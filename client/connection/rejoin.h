// Whether and when to try again after a connection ends. It is free of I/O.
#pragma once

#include <stdbool.h>

#include "common/protocol/time.h"

#define REJOIN_FIRST_BACKOFF (250 * MILLISECOND)  // which doubles with each try
#define REJOIN_MAX_BACKOFF (8 * SECOND)
#define REJOIN_TIMEOUT (300 * SECOND)
#define REJOIN_TIMEOUT_AFTER_STOP (60 * SECOND)  // enough for a restart

typedef struct {
    Nanoseconds next_try_at, backoff, gives_up_at;
} Rejoin;

/// After a game was disconnected. Returns false if the reason is final, as a kick is.
bool rejoin_begin(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now);

/// After a try has failed. Returns false when it is time to give up.
bool rejoin_continue(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now);
