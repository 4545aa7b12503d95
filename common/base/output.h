// What a run writes: its output files, and standard output.
#pragma once

#include "common/base/error.h"

/// Refuses an ordinary file that holds anything but an earlier output of the same `kind`, which is
/// known by its `beginning`. One mistyped flag should not cost a scene or weeks of recording.
bool output_may_replace(const char *path, const char *beginning, const char *kind, Error *error);

/// Flushes standard output, and fails if any write to it did. `what` is such as "the report".
bool output_flush(const char *what, Error *error);
