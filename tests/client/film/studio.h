// An empty working folder for each test, and ways to look at what was written there.
#pragma once

#include "tests/desktop/image.h"

/// For cmocka. The folder is also HOME.
int studio_enter(void **state);
int studio_leave(void **state);

void studio_write(const char *name, const char *text);

/// Hidden ones too.
int studio_count_files(const char *folder);

/// One frame of a GIF, or a PNG, as stb reads it. Returns how many frames it has.
int studio_read(const char *name, int frame, Image *image);
