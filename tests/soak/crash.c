#include "tests/soak/crash.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"

static const int FATAL[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
static struct sigaction earlier[COUNT_OF(FATAL)];
static const char *_Atomic named;

static bool say(const char *text) {
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void restore_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(FATAL); i++) sigaction(FATAL[i], &earlier[i], NULL);
}

/// A fault happens again on returning, so that an earlier handler, such as ASan's, sees it as it
/// is.
static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    const char *command = named;
    restore_handlers();
    if (command && say("\ntopple-soak crashed, and left its recording. Reproduce it with:\n  ")
        && say(command))
        say("\n");
    if (info->si_code <= 0) raise(number);
}

void crash_name_command(const char *command) {
    if (atomic_exchange(&named, command)) restore_handlers();
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; command && i < COUNT_OF(FATAL); i++)
        sigaction(FATAL[i], &action, &earlier[i]);
}
