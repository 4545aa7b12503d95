#include "tests/e2e/client/typing.h"

#include <X11/Xlib.h>
#include <string.h>

#include "tests/support/test.h"

static void answer(Display *display, const XSelectionRequestEvent *request, const char *text) {
    XChangeProperty(display, request->requestor, request->property, request->target, 8,
                    PropModeReplace, (const unsigned char *)text, (int)strlen(text));
    XEvent notice = {.xselection = {.type = SelectionNotify,
                                    .requestor = request->requestor,
                                    .selection = request->selection,
                                    .target = request->target,
                                    .property = request->property,
                                    .time = request->time}};
    XSendEvent(display, request->requestor, False, 0, &notice);
}

void typing_paste(Desktop *desktop, const char *text) {
    Display *display = XOpenDisplay(strchr(desktop->setting, ':'));
    assert_non_null(display);
    Window owner = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "CLIPBOARD", False), owner, CurrentTime);
    XSync(display, False);
    desktop_do(desktop, "key", "ctrl+v");

    XEvent event;
    Nanoseconds limit = patience_begin();
    while (!XCheckTypedEvent(display, SelectionRequest, &event)) assert_true(patience_lasts(limit));
    answer(display, &event.xselectionrequest, text);
    XCloseDisplay(display);
}

void typing_add_keys(Desktop *desktop, const char32_t *characters) {
    enum { UNICODE_KEYSYMS = 0x1000000, FIRST_SPARE_KEY = 240 };
    Display *display = XOpenDisplay(strchr(desktop->setting, ':'));
    assert_non_null(display);
    for (int i = 0; characters[i]; i++) {
        KeySym symbol = UNICODE_KEYSYMS + characters[i];
        XChangeKeyboardMapping(display, FIRST_SPARE_KEY + i, 1, &symbol, 1);
    }
    XCloseDisplay(display);
}
