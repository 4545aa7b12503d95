// Programs that a test runs. Each function fails the test when it cannot do its job.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/system/clock.h"

/// All zeroes is none.
typedef struct {
    pid_t id;    // 0 once it has been waited for
    int output;  // a file that takes its standard output and error
    char text[16384];
} Process;

/// `arguments` and `settings` are as for `spawn`. It first disposes of what `process` held.
void process_start(Process *process, const char *const *arguments, const char *const *settings);

/// All that it has written so far.
const char *process_output(Process *process);

/// Returns what follows `text` in its output, once the line that holds it is whole.
const char *process_wait_for(Process *process, const char *text);

/// Waits for it to end, and returns its exit status, or 128 plus the signal that ended it.
int process_finish(Process *process);

/// Ends it if it still runs, and frees it.
void process_dispose(Process *process);

/// A limit on waiting that only a broken program reaches, however loaded the machine is.
Nanoseconds patience_begin(void);

/// Pauses briefly. Returns false once the limit has passed.
bool patience_lasts(Nanoseconds limit);
