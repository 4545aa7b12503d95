// The server's own bots. Each is a process of topple-bots, which joins like any other player.
#pragma once

#include <sys/types.h>

#include "common/base/array.h"
#include "common/net/address.h"
#include "common/system/password.h"
#include "server/game/modes/referee.h"

/// All zeroes is none.
typedef struct {
    pid_t ids[MAX_OPPONENTS];  // 0 for a free place
    ARRAY(pid_t) leaving;      // told to end, and not yet waited for
} Opponents;

/// Refuses a number that would leave no place for a person.
bool opponents_check_count(int64_t count, int64_t max_players, Error *error);

/// Fails when topple-bots is not beside this program.
bool opponents_check_program(Error *error);

/// Starts or ends as many as it takes. `server` is where this one listens. Call it from the main
/// thread alone: they end when the thread that started them does, however it ends.
bool opponents_set_count(Opponents *opponents, uint32_t count, const Address *server,
                         const Password *password, Error *error);

uint32_t opponents_count(const Opponents *opponents);

/// Waits for those that have ended, and logs any that was not told to. It does not block.
void opponents_update(Opponents *opponents);

/// Ends them all at once.
void opponents_destroy(Opponents *opponents);
