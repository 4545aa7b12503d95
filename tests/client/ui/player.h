// Someone at the screens, in a game of three at 1280 by 720. A frame follows each thing they do.
#pragma once

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/ui.h"
#include "tests/support/test.h"

typedef struct {
    Fonts *fonts;
    Ui *ui;
    UiModel model;
    ClientRoster roster;
    Settings settings;  // follows the requests
    const Canvas *canvas;
    UiRequest last[UI_QUIT + 1];  // by kind
    int counts[UI_QUIT + 1];
} Player;

int player_set_up(void **state);
int player_tear_down(void **state);
#define PLAYER_TEST(name) cmocka_unit_test_setup_teardown(name, player_set_up, player_tear_down)

/// Draws a frame, and gives its text.
const char *player_look(Player *player);
void player_wait(Player *player, double seconds);

/// Taps keys in turn: `player_press(player, GLFW_KEY_ESCAPE, GLFW_KEY_DOWN)`.
#define player_press(player, ...) player_press_all(player, (const int[]){__VA_ARGS__, 0})
void player_press_all(Player *player, const int *keys);
void player_type(Player *player, const char *text);
void player_click(Player *player, float x, float y);

#define assert_shows(player, text) player_check(player, text, true, __FILE__, __LINE__)
#define assert_hides(player, text) player_check(player, text, false, __FILE__, __LINE__)
void player_check(Player *player, const char *text, bool is_wanted, const char *file, int line);
