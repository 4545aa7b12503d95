// How far a long job has come and how long it will take, on one line of a terminal.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;            // borrowed
    double started_at, drawn_at;  // s
    bool is_on, is_drawn;
} Progress;

/// It is off unless standard error is a terminal.
Progress progress_start(const char *label);

/// `fraction` is from 0 to 1. Call it as often as you like: it draws five times a second.
void progress_update(Progress *progress, double fraction);

/// Erases the line. Call it before printing anything else, and at the end.
void progress_clear(Progress *progress);

/// Writes "[#####---------------]  25%, 3 min 00 s left", for a job that is `elapsed` s old.
void progress_describe(char *out, size_t size, double fraction, double elapsed);
