// The connection to the server, kept alive by a thread of its own: a slow frame, or a window that
// is out of sight, can hold up the main thread for longer than the server would wait.
#pragma once

#include "client/connection/connection.h"

typedef struct Link Link;

/// Begins to join. Returns NULL when connection_open does, or when there is no thread to be had.
Link *link_open(const Address *server, const Joining *joining, Error *error);

/// Says goodbye to the server. Accepts NULL.
void link_close(Link *link);

/// The session is the caller's until link_release. Read the clock after this call, so that the
/// session never sees time run backwards.
ClientSession *link_acquire(Link *link);

/// Also sends what is due, so that a shot leaves at once.
void link_release(Link *link);

/// As connection_is_unproven.
bool link_is_unproven(Link *link);

/// Returns false, with the server's address and the reason, once the session has ended.
bool link_check(Link *link, Error *error);
