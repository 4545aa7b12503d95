// Hands the window's events to the screens first, and what they leave to the game.
#pragma once

#include "client/app/controls/input.h"
#include "client/app/window.h"
#include "client/capture/capture.h"
#include "client/settings/preferences.h"
#include "client/ui/ui.h"

/// What a key or a click can act on.
typedef struct {
    Ui *ui;
    InputState *input;
    ClientLab *lab;
    Capture *capture;
    Preferences *preferences;
} EventTargets;

void events_dispatch(Window *window, const EventTargets *to);

/// What is printed on a Key in the player's layout, or NULL if that is its key_name. Valid until
/// the next call.
const char *events_key_label(Key key);
