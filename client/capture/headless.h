// An OpenGL 3.3 context with no window and no display, from EGL.
#pragma once

#include "common/base/error.h"

/// All zeroes is none.
typedef struct {
    void *display, *context;
} Headless;

/// Makes it current, and loads it.
bool headless_open(Headless *headless, Error *error);
void headless_close(Headless *headless);
