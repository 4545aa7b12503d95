#include "common/system/user_folders.h"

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

static bool path_in(const char *variable, const char *usual, const char *name,
                    char path[PATH_MAX]) {
    const char *folder = getenv(variable);
    if (is_absolute(folder)) return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
    folder = user_home_folder();
    return folder && snprintf(path, PATH_MAX, "%s/%s/%s", folder, usual, name) < PATH_MAX;
}

bool user_config_path(const char *name, char path[PATH_MAX]) {
    return path_in("XDG_CONFIG_HOME", ".config", name, path);
}

bool user_state_path(const char *name, char path[PATH_MAX]) {
    return path_in("XDG_STATE_HOME", ".local/state", name, path);
}
