// What several kinds of file ask of the file system.
#pragma once

#include <stdbool.h>

/// Whether both paths lead to one regular file. Either may be NULL.
bool disk_is_same_file(const char *path, const char *other);

/// Waits until what was written would outlast a power cut. Returns 0 or an errno. What cannot be
/// synced at all, such as a pipe, is no failure.
int disk_sync(int descriptor);

/// The same for the name of a new file. It does its best, since a folder may be unreadable.
void disk_sync_name(const char *path);
