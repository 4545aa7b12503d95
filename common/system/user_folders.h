// The user's own folders, as the XDG specification has them.
#pragma once

#include <limits.h>
#include <stdbool.h>

/// An absolute path, or NULL when the user has none.
const char *user_home_folder(void);

/// The path of `name` in $XDG_CONFIG_HOME, or else in ~/.config. Returns false when there is no
/// such folder, or the path would be too long.
bool user_config_path(const char *name, char path[PATH_MAX]);

/// The same for $XDG_STATE_HOME, or else ~/.local/state.
bool user_state_path(const char *name, char path[PATH_MAX]);
