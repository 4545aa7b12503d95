#include "tests/desktop/desktop.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/test.h"

enum { WIDTH = 1280, HEIGHT = 720 };

// With -displayfd, Xvfb finds a free display, and writes its number on a line once it is ready.
static void start(Desktop *desktop, const char *glx_switch) {
    const char *arguments[] = {"Xvfb",     "-displayfd",  "1",         "-screen",
                               "0",        "1280x720x24", "-nolisten", "tcp",
                               "-noreset", glx_switch,    "GLX",       NULL};
    process_start(&desktop->server, arguments, NULL);
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        const char *line = process_output(&desktop->server), *end;
        for (; (end = strchr(line, '\n')); line = end + 1) {
            int digits = (int)strspn(line, "0123456789");
            if (digits == 0 || line + digits != end) continue;
            snprintf(desktop->setting, sizeof desktop->setting, "DISPLAY=:%.*s", digits, line);
            return;
        }
    }
    fail_msg("Xvfb did not start:\n%s", process_output(&desktop->server));
}

void desktop_start(Desktop *desktop) {
    start(desktop, "+extension");
}

void desktop_start_without_opengl(Desktop *desktop) {
    start(desktop, "-extension");
}

void desktop_dispose(Desktop *desktop) {
    process_dispose(&desktop->tool);
    process_dispose(&desktop->server);
}

static bool tool_succeeds(Desktop *desktop, const char *const *arguments) {
    process_start(&desktop->tool, arguments, (const char *[]){desktop->setting, NULL});
    return process_finish(&desktop->tool) == 0;
}

void desktop_run(Desktop *desktop, const char *const *arguments) {
    if (!tool_succeeds(desktop, arguments)) fail_msg("%s", process_output(&desktop->tool));
}

bool desktop_has_title(Desktop *desktop, const char *pattern) {
    return tool_succeeds(desktop, (const char *[]){"xdotool", "search", "--name", pattern, NULL});
}

void desktop_wait_for_title(Desktop *desktop, const char *pattern) {
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);)
        if (desktop_has_title(desktop, pattern)) return;
    tool_succeeds(desktop, (const char *[]){"xdotool", "search", ".", "getwindowname", "%@", NULL});
    fail_msg("no title came to match \"%s\"; there are:\n%s", pattern,
             process_output(&desktop->tool));
}

void desktop_capture(const Desktop *desktop, Image *image) {
    Display *display = XOpenDisplay(strchr(desktop->setting, ':'));
    assert_non_null(display);
    XImage *screen =
        XGetImage(display, XDefaultRootWindow(display), 0, 0, WIDTH, HEIGHT, XAllPlanes(), ZPixmap);
    image_reset(image, WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            unsigned long rgb = XGetPixel(screen, x, y);
            image->pixels[y * WIDTH + x] =
                (Pixel){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
        }
    XDestroyImage(screen);
    XCloseDisplay(display);
}
