// Changes the list of banned addresses, which admission enforces, and keeps it in a file.
#pragma once

#include "server/host/failures.h"
#include "server/host/network.h"
#include "server/host/requester.h"

/// Its owner sets all three fields.
typedef struct {
    Network *network;
    Failures *failures;
    const char *path;  // NULL for bans that end with the server
} Bans;

/// With `must_exist`, a missing file is made now, so that a path that cannot be written is not
/// found at the first ban.
bool bans_restore(const Bans *bans, bool must_exist, Error *error);

/// These three answer the requester.
void bans_list(const Bans *bans, Requester requester);
void bans_add(const Bans *bans, Requester requester, uint32_t ip);
void bans_remove(const Bans *bans, Requester requester, uint32_t ip);
