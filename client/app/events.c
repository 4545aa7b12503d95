#include "client/app/events.h"

#include <ctype.h>
#include <string.h>

#include "common/base/utf8.h"
#include "common/system/clock.h"

const char *events_key_label(Key key) {
    static Utf8 label;
    const char *name = window_key_name(key);
    // The top row has its digits printed on it even where they need Shift, as on AZERTY.
    if (!name || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)) return NULL;
    size_t at = 0;
    label = utf8_encode(utf8_capital(utf8_next(name, &at)));
    return name[at] ? name : label.text;
}

// Ctrl+V goes by the letter, unless the layout's alphabet has none.
static bool is_paste(const WindowEvent *event) {
    if (event->action == GLFW_RELEASE) return false;
    if (event->code == GLFW_KEY_INSERT) return event->modifiers & GLFW_MOD_SHIFT;
    if (!(event->modifiers & GLFW_MOD_CONTROL)) return false;
    const char *name = window_key_name(event->code);
    return name && isascii(name[0]) ? strcmp(name, "v") == 0 : event->code == GLFW_KEY_V;
}

static void toggle_full_screen(Preferences *preferences) {
    Settings settings = preferences->current;
    settings.full_screen = !settings.full_screen;
    preferences_change(preferences, &settings, clock_now());
}

static void give_to_game(const EventTargets *to, Key key, int action) {
    const Bindings *bindings = &to->preferences->current.keys;
    if (action == GLFW_REPEAT) return;
    Action bound = bindings_action(bindings, key);
    if (bound < ACTION_FULL_SCREEN)
        input_on_key(to->input, bindings, key, action == GLFW_PRESS);
    else if (action == GLFW_RELEASE)
        client_lab_release(to->lab, bound);
    else if (bound == ACTION_FULL_SCREEN)
        toggle_full_screen(to->preferences);
    else if (bound == ACTION_PICTURE)
        capture_want_screenshot(to->capture);
    else if (bound == ACTION_CLIP)
        capture_want_clip(to->capture);
    else
        client_lab_press(to->lab, bound);
}

static void on_key(Window *window, const EventTargets *to, const WindowEvent *event) {
    if (ui_wants_keys(to->ui) && is_paste(event))
        ui_on_paste(to->ui, window_clipboard(window));
    else if (!ui_on_key(to->ui, event->code, event->action, event->modifiers))
        give_to_game(to, event->code, event->action);
}

// The click that takes the mouse fires nothing.
static void on_button(Window *window, const EventTargets *to, const WindowEvent *event) {
    if (!ui_on_button(to->ui, event->code, event->action)
        && (window_holds_mouse(window) || event->action == GLFW_RELEASE))
        give_to_game(to, KEY_MOUSE + event->code, event->action);
}

static void dispatch(Window *window, const EventTargets *to, const WindowEvent *event) {
    switch (event->kind) {
    case ON_KEY: on_key(window, to, event); break;
    case ON_BUTTON: on_button(window, to, event); break;
    case ON_CHARACTER: ui_on_character(to->ui, (uint32_t)event->code); break;
    case ON_WHEEL:
        if (!ui_on_wheel(to->ui, (float)event->y)) input_on_wheel(to->input, (float)event->y);
        break;
    case ON_POINTER: ui_on_pointer(to->ui, (float)event->x, (float)event->y); break;
    case ON_CURSOR: input_on_cursor(to->input, event->x, event->y); break;
    case ON_CURSOR_JUMP: input_expect_cursor_jump(to->input); break;
    case ON_FOCUS_LOST:
        ui_on_focus_lost(to->ui);
        input_release_all(to->input);
        client_lab_release_all(to->lab);
        break;
    }
}

void events_dispatch(Window *window, const EventTargets *to) {
    for (WindowEvent event; window_take_event(window, &event);) {
        dispatch(window, to, &event);
        if (ui_wants_keys(to->ui)) input_release_all(to->input);
    }
    if (ui_wants_keys(to->ui)) input_release_all(to->input);  // a dialog needs no event to open
    if (!ui_shows_game(to->ui)) client_lab_release_all(to->lab);
}
