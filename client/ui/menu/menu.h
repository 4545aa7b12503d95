// The menu that Esc opens: a column of items, and beside it the page of the one that is chosen.
#pragma once

#include "client/ui/menu/pages.h"

typedef enum {
    ITEM_RESUME,
    ITEM_CONTINUE,
    ITEM_HOST,
    ITEM_JOIN,
    ITEM_LAN,
    ITEM_LESSONS,
    ITEM_SETTINGS,
    ITEM_KEYS,
    ITEM_LEAVE,
    ITEM_QUIT,
    ITEM_COUNT
} MenuItem;

typedef struct {
    bool is_open;
    bool has_just_finished;  // and the player has pressed nothing in the game since
    MenuItem item;
    MenuPage page;
    GameForm game;
    HostForm host;
    JoinForm join;
    SettingsEditor editor;
} Menu;

void menu_init(Menu *menu, UiRequests *requests);
void menu_open(Menu *menu, MenuItem item);

/// A word for the page that has the keys, or "Menu".
const char *menu_place(const Menu *menu);

/// Draws it, and acts on the event.
void menu_run(Menu *menu, const UiModel *model, Canvas *canvas, Event *event);

/// Takes on the game's settings, unless the player is in the middle of changing them.
void menu_follow_settings(Menu *menu, const Settings *settings);

/// Asks for any changes to be applied and saved.
void menu_send_settings(Menu *menu);

/// Makes the request, and closes the menu.
void menu_finish(Menu *menu, const UiRequest *request);
