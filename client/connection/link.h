// One connection to a server, opened and kept alive by a thread of its own: looking a name up can
// take long, and a slow frame or a hidden window can hold up the main thread for longer than the
// server would wait.
#pragma once

#include "client/connection/connection.h"

typedef struct Link Link;

/// Begins to join. Any failure shows later, in link_state.
Link *link_open(const Address *server, const JoinOptions *joining);

/// Says goodbye to the server, without waiting for a look-up. Accepts NULL.
void link_close(Link *link);

/// Fills in `ending` for CLIENT_ENDED.
ClientState link_state(Link *link, Disconnection *ending);

/// For a link that has been CLIENT_PLAYING. The session is the caller's until link_release. Read
/// the clock after this call, so that the session never sees time run backwards.
ClientSession *link_acquire(Link *link);

/// Also sends what is due, so that a shot leaves at once.
void link_release(Link *link);

/// For a link that has been CLIENT_PLAYING.
Trust link_trust(Link *link);
