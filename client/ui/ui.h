// Everything over the world: the HUD, the chat, the menu and its dialogs. It does no I/O, and uses
// GLFW's codes but none of its functions. Each frame:
//
//     ui_on_key(ui, ...), and the like, as events come
//     while (ui_take_request(ui, &request)) ...;
//     canvas_renderer_draw(renderer, ui_draw(ui, &model));
//
// Positions and sizes are in the framebuffer's pixels, from its top left.
#pragma once

#include "client/ui/model.h"

typedef struct Ui Ui;

/// Borrows the fonts.
Ui *ui_create(Fonts *fonts);

/// Accepts NULL.
void ui_destroy(Ui *ui);

void ui_set_host_flags(Ui *ui, UiHostFlags flags);

// ---- Events ----

/// Give it every key first, with GLFW's action and modifiers. Returns true when the game should not
/// see it, which is never so for a release. Escape and the keys for chat, help, players and
/// experiments are ours.
bool ui_on_key(Ui *ui, int key, int action, int modifiers);
void ui_on_character(Ui *ui, uint32_t code);

/// The clipboard's text, after Ctrl+V or Shift+Insert. Any bytes will do.
void ui_on_paste(Ui *ui, const char *text);
void ui_on_pointer(Ui *ui, float x, float y);

/// Returns true as ui_on_key does.
bool ui_on_button(Ui *ui, int button, int action);
bool ui_on_wheel(Ui *ui, float up);
void ui_on_focus_lost(Ui *ui);

// ---- Messages ----

void ui_add_chat(Ui *ui, const ChatLine *line);

/// A line among the chat from the client itself, such as a warning.
void ui_add_notice(Ui *ui, const char *text);

/// The same, of who can now join the player's own server.
void ui_add_access_notice(Ui *ui, UiAccess access);

/// A dialog for a game that ended or could not be joined, with the way forward that suits the
/// DisconnectReason. `sentence` is client_session_ending's, or an Error's message. `address` is
/// empty for one's own server.
void ui_show_disconnection(Ui *ui, const char *address, uint32_t disconnect_reason,
                           const char *sentence);

/// A dialog for a server that could not prove the player's password, and asks for none.
void ui_show_open_server(Ui *ui, const char *address);

/// A dialog for anything else, such as a broken settings file. Up to four wait their turn.
void ui_show_problem(Ui *ui, const char *title, const char *sentence);

// ---- Results ----

/// Gives the oldest request, or returns false. Take them all before each ui_draw.
bool ui_take_request(Ui *ui, UiRequest *request);

/// The cursor should be free: the menu, a dialog or the experiments are open.
bool ui_wants_mouse(const Ui *ui);

/// As ui_wants_mouse, or the chat is open: the game should let go of the keys that it holds.
bool ui_wants_keys(const Ui *ui);

/// The lab's keys work: nothing is open, or only the experiments.
bool ui_shows_game(const Ui *ui);

/// The LAN's servers are on the screen, so they should be searched for.
bool ui_wants_servers(const Ui *ui);

/// "" in the game, "Chat", "Experiments", "Joining", "Menu", a word such as "Host" within a
/// page, or a dialog's title.
const char *ui_screen_name(const Ui *ui);

/// The Ui owns the canvas, which is valid until its next call. More may be drawn on it.
Canvas *ui_draw(Ui *ui, const UiModel *model);
