// What ui.c and ui_events.c share.
#pragma once

#include "client/ui/hud/chat.h"
#include "client/ui/hud/hud.h"
#include "client/ui/lab/panels/experiments.h"
#include "client/ui/menu/dialog.h"
#include "client/ui/menu/menu.h"
#include "client/ui/ui.h"

enum { MAX_DIALOGS = 4 };

/// What has the player's attention, and so takes the events.
typedef enum {
    SCREEN_GAME,
    SCREEN_CHAT,
    SCREEN_LAB,
    SCREEN_JOINING,
    SCREEN_MENU,
    SCREEN_DIALOG
} Screen;

struct Ui {
    Canvas canvas;
    UiRequests requests;
    Hud hud;
    Chat chat;
    Menu menu;
    Experiments experiments;
    Dialog dialogs[MAX_DIALOGS];  // the first is the one that shows
    size_t dialog_count;
    bool shows_keys, shows_players;

    // The last model, for the events between frames. It points only to what we own or may keep.
    UiModel last_model;
    UiServer servers[UI_MAX_SERVERS];
    Nanoseconds connection_changed_at, dialog_opened_at;

    float pointer_x, pointer_y;  // pixels
    float wheel;                 // what is left of a step
    bool drops_character;        // the key that typed it has had another use
};

Screen ui_screen(const Ui *ui);

/// Draws that screen, and lets it act on the event.
void ui_run_screen(Ui *ui, const UiModel *model, Event *event);
