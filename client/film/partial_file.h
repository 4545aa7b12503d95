// A file that is written under a hidden name beside its own, and takes that only when it is whole.
#pragma once

#include <limits.h>

#include "common/base/error.h"

typedef struct {
    const char *path;  // borrowed
    bool may_replace;
    char hidden[PATH_MAX];
    int file;  // open for writing
} PartialFile;

/// Refuses a path that is taken, unless it is an ordinary file and `may_replace`.
bool partial_file_begin(PartialFile *partial, const char *path, bool may_replace, Error *error);

/// One of these ends it. Publishing fails if the path has been taken since, and the error then says
/// where the work was left.
bool partial_file_publish(PartialFile *partial, Error *error);
void partial_file_discard(PartialFile *partial);
