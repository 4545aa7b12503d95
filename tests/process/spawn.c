#include "tests/process/spawn.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

pid_t spawn(const char *const *arguments, const char *const *settings, int out, int err) {
    fflush(NULL);  // so that what we have printed comes before what it prints
    pid_t parent = getpid(), id = fork();
    if (id != 0) return id;

    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) _exit(CANNOT_RUN);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    for (; settings && *settings; settings++) putenv((char *)*settings);
    execvp(arguments[0], (char *const *)arguments);
    perror(arguments[0]);
    _exit(CANNOT_RUN);
}
