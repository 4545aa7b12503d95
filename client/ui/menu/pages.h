// The menu's pages, each with what it remembers. They draw into `area`, and act on the form's
// event.
#pragma once

#include "client/ui/menu/page.h"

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
