// Where the player's screenshots and clips go.
#pragma once

#include <limits.h>

#include "client/capture/film_file.h"

/// A path that is free, such as ~/Pictures/topple-2026-12-25-193005.png. The folder is the first
/// that exists of the desktop's own for pictures, ~/Pictures and the working one.
void pictures_folder_new_path(Format format, char path[PATH_MAX]);
