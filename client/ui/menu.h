// The menu that Esc opens: a column of items, and beside it the page of the one that is chosen.
#pragma once

#include "client/ui/form.h"
#include "client/ui/model.h"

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

/// What shows in place of "This game".
typedef enum { SUBPAGE_NONE, SUBPAGE_SCENE, SUBPAGE_KICK } Subpage;

typedef struct {
    bool is_open;
    bool has_just_finished;  // and the player has pressed nothing in the game since
    MenuItem item;
    Subpage subpage;
    Form form;  // of the page; idle while the keys are the column's
    UiRequests *requests;

    UiHostFlags flags;
    List scenes, servers, lessons, players;
    uint32_t chosen_player;  // whose row moves as others come and go
    int mode;
    float bots;
    bool is_public, is_lab;
    Field scene_file, host_password, new_password, address, join_password;
    const UiServer *locked_server;  // was chosen in this run, and needs a password

    Settings settings;
    bool has_unsent_settings;
    Field name;
    bool is_naming, is_binding;
    int key_group;
    Action bound_action;
    int bound_slot;
    Action displaced;  // lost its key to the last binding; or ACTION_COUNT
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

/// While `is_binding`, the next key or button goes here.
void menu_bind(Menu *menu, Key key);

// ---- For the pages ----

#define BUTTON_WIDTH 150.0f
#define FACT_LABEL_WIDTH 120.0f
#define NOTE_STYLE style_plain(TEXT_SMALL, COLOUR_DIM)

/// Makes the request, and closes the menu.
void menu_finish(Menu *menu, const UiRequest *request);

/// Cuts off the strip for a page's buttons.
Rect menu_footer(Rect *area);

void menu_open_subpage(Menu *menu, Subpage subpage);

/// As form_row, below a rule.
Rect menu_fact_row(Menu *menu, Rect *area, const char *label);
void menu_draw_fact(Menu *menu, Rect rect, const char *value);

/// In place of a switch that --bind keeps off.
void menu_explain_bind(Menu *menu, Rect rect);

/// A sentence on who can join.
Line access_summary(const UiAccess *access);

void page_game(Menu *menu, const UiModel *model, Rect area);
void page_scene(Menu *menu, const UiModel *model, Rect area);
void page_kick(Menu *menu, const UiModel *model, Rect area);
void page_continue(Menu *menu, const UiModel *model, Rect area);
void page_host(Menu *menu, const UiModel *model, Rect area);
void page_join(Menu *menu, const UiModel *model, Rect area);
void page_lan(Menu *menu, const UiModel *model, Rect area);
void page_lessons(Menu *menu, const UiModel *model, Rect area);
void page_settings(Menu *menu, const UiModel *model, Rect area);
void page_keys(Menu *menu, const UiModel *model, Rect area);
