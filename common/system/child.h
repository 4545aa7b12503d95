// A program that runs no longer than the thread that started it, and whose lines we read.
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/base/error.h"

enum { CHILD_LINE_BYTES = 2048, NO_STREAM = -1 };

typedef struct {
    const char *const *arguments;  // the first names a program in this one's folder; NULL ends them
    const char *const *settings;   // "NAME=value" for the environment, or "NAME" to remove one
    int stream;                    // STDOUT_FILENO, STDERR_FILENO or NO_STREAM; the rest is lost
    const char *path;              // of a program that is elsewhere; otherwise NULL

    /// Its standard input and output are joined to child_send and child_receive. `stream` is then
    /// STDERR_FILENO, and its lines are kept to be read once it has ended.
    bool has_channel;

    bool has_input;          // its standard input alone is joined to child_send
    bool is_killed_with_us;  // by SIGKILL and not SIGTERM, since it has nothing to finish
} ChildPlan;

typedef struct {
    pid_t id;
    int pipe;
    int channel;  // or -1
    char line[CHILD_LINE_BYTES];
} Child;

/// Looks for a program in the folders of PATH.
bool child_find(const char *name, char path[PATH_MAX]);

bool child_find_beside_us(const char *name, char path[PATH_MAX], Error *error);

/// Runs it without a shell. It gets a signal when the calling thread ends, however that happens.
bool child_start(Child *child, const ChildPlan *plan, Error *error);

/// Waits for a line, and leaves it in `line` without its break; a long one comes in parts. Returns
/// false when there are no more, or soon after `gives_up` is raised.
bool child_read_line(Child *child, const atomic_bool *gives_up);

/// These move all of `size` bytes. They return false when it has closed the channel, and soon after
/// `gives_up` is raised or stop_is_requested. `gives_up` may be NULL.
bool child_send(const Child *child, const void *bytes, size_t size, const atomic_bool *gives_up);
bool child_receive(const Child *child, void *bytes, size_t size, const atomic_bool *gives_up);

/// Ends its input, and waits for it to end. It is killed on giving up as above. Returns its status
/// as waitpid gives it.
int child_finish(const Child *child, const atomic_bool *gives_up);

/// Asks it to end, kills it if it has not within a few seconds, and returns its status as waitpid
/// gives it. Its last lines can still be read.
int child_stop(const Child *child);

/// Ends it at once.
void child_kill(const Child *child);

void child_close(const Child *child);
