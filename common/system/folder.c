#include "common/system/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool folder_make_above(const char *path, mode_t permissions) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash + 1 - path), path);
        if (mkdir(folder, permissions) != 0 && errno != EEXIST) return false;
    }
    return true;
}
