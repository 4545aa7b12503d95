// Bans that outlast the server: a text file with one IPv4 address to a line.
#pragma once

#include <stdint.h>

#include "common/base/array.h"
#include "common/base/error.h"

typedef ARRAY(uint32_t) Ips;

/// Adds up to `limit` addresses to `ips`. A file that does not exist yet has none.
bool ban_file_read(const char *path, size_t limit, Ips *ips, Error *error);

/// Replaces the file in one step: whatever happens, it holds the old list or the new.
bool ban_file_write(const char *path, const uint32_t *ips, size_t count, Error *error);
