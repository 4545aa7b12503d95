#include "client/settings/user_folders.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/// The XDG specification has a relative path ignored.
static bool is_absolute(const char *path) {
    return path && path[0] == '/';
}

const char *user_home_folder(void) {
    const char *home = getenv("HOME");
    if (is_absolute(home)) return home;
    const struct passwd *user = getpwuid(getuid());
    return user && is_absolute(user->pw_dir) ? user->pw_dir : NULL;
}

bool user_config_path(const char *name, char path[PATH_MAX]) {
    const char *folder = getenv("XDG_CONFIG_HOME"), *below = "";
    if (!is_absolute(folder)) {
        folder = user_home_folder();
        below = "/.config";
    }
    return folder && snprintf(path, PATH_MAX, "%s%s/%s", folder, below, name) < PATH_MAX;
}
