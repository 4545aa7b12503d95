// A file that is written under a hidden name beside its own, and takes that only when it is whole.
#pragma once

#include <limits.h>

#include "common/base/error.h"

typedef struct {
    const char *path;  // borrowed
    bool may_replace;
    char hidden[PATH_MAX];
    int file;  // open for writing
} Draft;

/// Refuses a path that is taken, unless it is an ordinary file and `may_replace`.
bool draft_begin(Draft *draft, const char *path, bool may_replace, Error *error);

/// One of these ends it. Publishing fails if the path has been taken since, and the error then says
/// where the work was left.
bool draft_publish(Draft *draft, Error *error);
void draft_discard(Draft *draft);
