// A folder of recordings that are named by the time, and kept within a size.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

/// Set the first two fields, and zero the rest. One thread uses it at a time.
typedef struct {
    char path[PATH_MAX];
    uint64_t limit;  // bytes, of all its recordings together; 0 for none

    char newest[PATH_MAX];  // the path of the file that was made last
    int64_t newest_time;    // in its name: Unix milliseconds
    uint64_t room;          // bytes that can be written before the folder needs another look
    bool has_warned;
} RecordingFolder;

/// Whether `path` is a folder, or ends in a slash.
bool recording_folder_is_meant(const char *path);

/// Reads a size with its unit, such as "500M" or "1.5G". The error does not name the flag.
bool recording_folder_parse_limit(const char *text, uint64_t *bytes, Error *error);

/// Makes a file whose name sorts after the last. Until it is closed, no server deletes it. Returns
/// a descriptor for reading and writing, or -1 with errno set.
int recording_folder_add_file(RecordingFolder *folder);

/// Call it before writing `size` bytes. It deletes the oldest recordings until those fit, or until
/// only files that are being written are left.
void recording_folder_make_room(RecordingFolder *folder, size_t size);
