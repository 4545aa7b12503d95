// What several kinds of file ask of the file system.
#pragma once

#include <stdbool.h>

/// Whether both paths lead to one regular file. Either may be NULL.
bool disk_is_same_file(const char *path, const char *other);
