// Whom a command or a request came from, and the way to answer them.
#pragma once

#include "server/session/sessions.h"

/// All zeroes is nobody.
typedef struct {
    bool is_console, is_admin;  // the console is an admin
    Sessions *sessions;         // these three are for a player
    uint32_t player;
    Nanoseconds joined_at;  // tells that player from a later one with the same number
} Requester;

Requester requester_of(Sessions *sessions, const SessionEvent *event);

/// Returns false, and leaves `info` alone, unless it is a player who is still here.
bool requester_find_player(Requester requester, PlayerInfo *info);

/// One line, for the requester alone.
__attribute__((format(printf, 2, 3))) void reply(Requester requester, const char *format, ...);
