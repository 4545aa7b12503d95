// Files that appear whole or not at all, even after a kill or a power cut. A function that returns
// false leaves the cause in errno.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
    ATOMIC_FILE_REPLACE,  // an ordinary file: it keeps its permissions, and a link stays a link
    ATOMIC_FILE_NEW,      // fails with EEXIST if anything has the name
} AtomicFileMode;

/// Writes the contents. It need not check its writes, and returns false to give up.
typedef bool AtomicFileFill(FILE *stream, const void *context);

/// Returns once the file and its name are on the disk. A failure leaves the folder as it was.
bool atomic_file_write(const char *path, AtomicFileMode mode, AtomicFileFill *fill,
                       const void *context);

// The steps of atomic_file_write, for contents that take longer than one call.

/// A draft has no name in the folder, so a kill leaves nothing behind. On a file system that cannot
/// do that it is called `.topple-*.part`.
typedef struct {
    FILE *stream;
    AtomicFileMode mode;
    char path[PATH_MAX];   // with links followed
    char draft[PATH_MAX];  // by which a child process can write it instead
    bool has_name;         // `draft` is in the folder
} AtomicFile;

/// If it succeeds, atomic_file_close must follow.
bool atomic_file_open(AtomicFile *file, const char *path, AtomicFileMode mode);

/// Gives the draft its name. After a failure it may be tried with another `path` in that folder.
bool atomic_file_commit(AtomicFile *file);

/// Discards a draft that was not committed. It leaves errno alone.
void atomic_file_close(AtomicFile *file);

/// Turns `path` into that of the file which would be replaced. Unlike realpath, it follows a link
/// to a file that does not exist yet.
bool atomic_file_follow_links(char path[PATH_MAX]);

/// Stores the name of a new file on the disk. It does its best, since a folder may be unreadable.
void atomic_file_sync_name(const char *path);
