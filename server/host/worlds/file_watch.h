// Tells when a file has been changed, by looking at it now and then.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t inode, size, seconds, nanoseconds;
} FileStamp;

/// All zeroes has not looked yet.
typedef struct {
    bool has_looked;
    FileStamp known, latest;
} FileWatch;

/// True once for each change, at the first look that finds the file as the look before did: so not
/// while it is being written. What is missing, or is no ordinary file, has not changed.
bool file_watch_look(FileWatch *watch, const char *path);
