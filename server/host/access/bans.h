// Changes the list of banned addresses, which admission enforces, and keeps it in a file.
#pragma once

#include "server/host/failures.h"
#include "server/host/network.h"
#include "server/host/requester.h"

typedef ARRAY(uint32_t) Ips;

/// The file has one IPv4 address to a line. Adds up to `limit` addresses to `ips`. A file that does
/// not exist yet has none.
bool ban_file_read(const char *path, size_t limit, Ips *ips, Error *error);

/// Replaces the file in one step: whatever happens, it holds the old list or the new.
bool ban_file_write(const char *path, const uint32_t *ips, size_t count, Error *error);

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
