// The menu's pages, each with what it remembers. They draw into `area`, and act on the form's
// event.
#pragma once

#include "client/ui/model.h"
#include "client/ui/widgets/form.h"

// ---- page.c: what every page draws with, and how it reports back ----

#define PAGE_BUTTON_WIDTH 150.0f
#define FACT_LABEL_WIDTH 120.0f

/// What shows in place of "This game".
typedef enum { SUBPAGE_NONE, SUBPAGE_SCENE, SUBPAGE_KICK } Subpage;

typedef struct {
    Form form;  // idle while the keys go to the menu's column
    Subpage subpage;
    UiHostFlags flags;
    UiRequests *requests;  // that leave the menu open
    bool has_result;
    UiRequest result;
} MenuPage;

/// Has the menu make the request, and close.
void page_finish(MenuPage *page, UiRequest request);

void page_open_subpage(MenuPage *page, Subpage subpage);

/// Cuts off the strip for a page's buttons.
Rect page_footer(Rect *area);

/// The page's primary button, and a note beside it. Returns true when it is pressed.
bool page_run_footer(MenuPage *page, Rect footer, bool is_ready, const char *label,
                     const char *note);

/// As form_row, below a rule.
Rect page_fact_row(MenuPage *page, Rect *area, const char *label);
void page_draw_fact(MenuPage *page, Rect rect, const char *value);

/// In place of a switch that --bind keeps off.
void page_explain_bind(MenuPage *page, Rect rect);

// ---- game_page.c ----

typedef struct {
    List players;
    uint32_t chosen_player;  // whose row moves as others come and go
    TextField new_password;
} GameForm;

void page_game(MenuPage *page, GameForm *game, const UiModel *model, Rect area);
void page_kick(MenuPage *page, GameForm *game, const UiModel *model, Rect area);

/// A sentence on who can join.
Line access_summary(const UiAccess *access);

// ---- host_pages.c ----

typedef struct {
    List scenes, lessons;
    int mode;
    float bots;
    bool is_public, is_lab;
    TextField scene_file, password;
} HostForm;

void page_host(MenuPage *page, HostForm *host, const UiModel *model, Rect area);
void page_scene(MenuPage *page, HostForm *host, const UiModel *model, Rect area);
void page_lessons(MenuPage *page, HostForm *host, const UiModel *model, Rect area);
void page_continue(MenuPage *page, const UiModel *model, Rect area);

// ---- join_pages.c ----

typedef struct {
    TextField address, password;
    List servers;
    const UiServer *locked_server;  // has just been chosen, and needs a password
} JoinForm;

void page_join(MenuPage *page, JoinForm *join, Rect area);
void page_lan(MenuPage *page, JoinForm *join, const UiModel *model, Rect area);

// ---- settings_pages.c ----

typedef struct {
    Settings settings;
    bool has_unsent_settings;
    TextField name;
    bool is_naming, is_binding;
    int key_group;
    Action bound_action;
    int bound_slot;
    Action displaced;  // lost its key to the last binding; or ACTION_COUNT
} SettingsEditor;

void page_settings(MenuPage *page, SettingsEditor *editor, const UiModel *model, Rect area);
void page_keys(MenuPage *page, SettingsEditor *editor, const UiModel *model, Rect area);

/// While `is_binding`, the next key or button goes here.
void settings_editor_bind(SettingsEditor *editor, Key key);
