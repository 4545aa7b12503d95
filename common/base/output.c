#include "common/base/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool begins_with(const char *path, const char *beginning) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    int byte = getc(file);
    for (; *beginning && byte == (unsigned char)*beginning; beginning++) byte = getc(file);
    fclose(file);
    return !*beginning || byte == EOF;
}

bool output_may_replace(const char *path, const char *beginning, const char *kind, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || begins_with(path, beginning))
        return true;
    return error_fail(error,
                      "%s: this file holds something other than a %s; name another, or "
                      "remove it",
                      path, kind);
}

bool output_flush(const char *what, Error *error) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    return error_fail(error, "cannot write %s: %s", what, strerror(errno));
}
