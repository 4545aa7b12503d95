// How far a long job has come and how long it will take, on one line of a terminal.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;            // borrowed
    double started_at, drawn_at;  // s
    bool is_on, is_drawn;
} Progress;

/// It is off unless standard error is a terminal that can erase a line, and draws nothing while the
/// program is a background job.
Progress progress_start(const char *label);

/// As progress_start, for a job that writes to `path`, which may be NULL. It is off when that is a
/// pipe or a terminal, since those lines may share the screen.
Progress progress_start_beside(const char *label, const char *path);

/// `fraction` is from 0 to 1. Call it as often as you like: it draws five times a second.
void progress_update(Progress *progress, double fraction);

/// Erases the line. Call it before printing anything else, and at the end.
void progress_clear(Progress *progress);

/// Writes "[#####---------------]  25%, 3 min 00 s left", for a job that is `elapsed` s old.
void progress_describe(char *out, size_t size, double fraction, double elapsed);

/// Counts the seconds of a job that cannot say how far it has come, such as one long call.
typedef struct {
    Progress progress;
    pthread_t thread;
    sem_t ended;
    bool has_thread;
} Waiting;

/// A thread draws, and only on a terminal. Print nothing, and do not move `waiting`, until its end.
void waiting_begin(Waiting *waiting, const char *label);

/// Erases the line.
void waiting_end(Waiting *waiting);
