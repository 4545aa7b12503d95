#include "tests/process/process.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/process/spawn.h"
#include "tests/support/test.h"

#define PATIENCE (60 * SECOND)
#define PAUSE (25 * MILLISECOND)

Nanoseconds patience_begin(void) {
    return clock_now() + PATIENCE;
}

bool patience_lasts(Nanoseconds limit) {
    clock_sleep_until(clock_now() + PAUSE);
    return clock_now() < limit;
}

void process_start(Process *process, const char *const *arguments, const char *const *settings) {
    process_dispose(process);
    process->output = memfd_create("output", MFD_CLOEXEC);
    assert_true(process->output > 0);
    process->id = spawn(arguments, settings, process->output, process->output);
    assert_true(process->id > 0);
}

const char *process_output(Process *process) {
    ssize_t size = pread(process->output, process->text, sizeof process->text - 1, 0);
    process->text[size > 0 ? size : 0] = '\0';
    return process->text;
}

// Leaves it to be waited for.
static bool has_ended(const Process *process) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

const char *process_wait_for(Process *process, const char *text) {
    Nanoseconds limit = patience_begin();
    bool may_say_more = true;
    do {
        may_say_more = !has_ended(process);
        const char *found = strstr(process_output(process), text);
        if (found && strchr(found, '\n')) return found + strlen(text);
    } while (may_say_more && patience_lasts(limit));
    fail_msg("\"%s\" never came; the output was:\n%s", text, process->text);
    return "";
}

int process_finish(Process *process) {
    for (Nanoseconds limit = patience_begin(); !has_ended(process);)
        if (!patience_lasts(limit))
            fail_msg("it did not end; the output was:\n%s", process_output(process));
    int status = 0;
    waitpid(process->id, &status, 0);
    process->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void process_dispose(Process *process) {
    if (process->id > 0) {
        kill(process->id, SIGTERM);
        process_finish(process);
    }
    if (process->output > 0) close(process->output);
    process->output = 0;
}
