// An empty working folder for each test, and ways to look at what was written there.
#pragma once

#include "tests/desktop/image.h"
#include "tests/support/folder.h"

/// As enter_folder, and the folder is also HOME.
int enter_home(void **state);

/// Hidden ones too.
int count_files(const char *folder);

/// One frame of a GIF, or a PNG, as stb reads it. Returns how many frames it has.
int read_frame(const char *name, int frame, Image *image);
