// Child processes, which end when this one does.
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "common/base/error.h"

typedef struct {
    double seconds;  // from start to exit
    double peak_mb;  // resident memory, in millions of bytes
} Cost;

/// Runs a program to its end, with its standard output in `out`. It fails unless the status is 0.
bool process_run(const char *const *arguments, FILE *out, Cost *cost, Error *error);

/// Starts a process that keeps one CPU busy until it is stopped.
bool process_start_spinner(pid_t *spinner, size_t cpu, Error *error);
void process_stop(pid_t process);
