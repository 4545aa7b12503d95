// A program that runs no longer than this one, and whose standard error we read.
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "common/base/error.h"

typedef struct {
    pid_t id;
    FILE *errors;  // its standard error; its standard output is thrown away
} Child;

/// Runs `arguments`, which end with NULL, without a shell. Call it from the main thread: the child
/// gets SIGTERM when the thread that started it ends, however that happens.
bool child_start(Child *child, const char *const *arguments, Error *error);

/// Asks it to end, kills it if it has not within a few seconds, and returns its status as waitpid
/// gives it. The caller still has to close `errors`.
int child_stop(const Child *child);
