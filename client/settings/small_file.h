// Files that are read and replaced whole. Errors give the cause, and leave the path to the caller.
#pragma once

#include <stddef.h>

#include "common/base/error.h"

/// Reads fewer than `capacity` bytes. A file that does not exist is read as an empty one.
bool small_file_read(const char *path, char *bytes, size_t capacity, size_t *size, Error *error);

/// After a crash the file has either its old text or all of the new. Folders are made as needed,
/// links are followed, and permissions are kept. `path` is absolute.
bool small_file_replace(const char *path, const char *text, Error *error);
