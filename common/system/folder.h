// Folders that are made as they are needed.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/// Makes each missing folder of `path`, up to its last slash. A failure leaves its cause in errno.
bool folder_make_above(const char *path, mode_t permissions);
