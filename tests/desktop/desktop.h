// A virtual screen of 1280 by 720, with its own keyboard and mouse: Xvfb, driven by xdotool.
#pragma once

#include "tests/desktop/image.h"
#include "tests/process/process.h"

/// All zeroes is none.
typedef struct {
    Process server;
    Process tool;      // the last xdotool
    char setting[32];  // "DISPLAY=:N", for a program that is to run here
} Desktop;

void desktop_start(Desktop *desktop);

/// As on a machine without OpenGL.
void desktop_start_without_opengl(Desktop *desktop);

void desktop_dispose(Desktop *desktop);

/// Runs xdotool to its end: `desktop_do(desktop, "key", "2", "click", "1")`.
#define desktop_do(desktop, ...)                                                                   \
    desktop_run(desktop, (const char *[]){"xdotool", __VA_ARGS__, NULL})
void desktop_run(Desktop *desktop, const char *const *arguments);

/// These look for a window whose title matches the regular expression.
bool desktop_has_title(Desktop *desktop, const char *pattern);
void desktop_wait_for_title(Desktop *desktop, const char *pattern);

void desktop_capture(const Desktop *desktop, Image *image);
