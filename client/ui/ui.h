// Everything over the world: the HUD, the chat, the menu and its dialogs. It does no I/O, and uses
// GLFW's codes but none of its functions. Each frame:
//
//     ui_on_key(ui, ...), and the like, as events come
//     while (ui_take_request(ui, &request)) ...;
//     overlay_draw(overlay, ui_draw(ui, &model));
//
// Positions and sizes are in the framebuffer's pixels, from its top left.
#pragma once

#include "client/session/session.h"
#include "client/settings/settings.h"
#include "client/ui/canvas.h"

enum { UI_ADDRESS_BYTES = 259, UI_PASSWORD_BYTES = 256, UI_MAX_SERVERS = 64, UI_MAX_BOTS = 16 };

typedef struct Ui Ui;

typedef enum {
    UI_OFFLINE,  // the menu is open, and stays so
    UI_JOINING,  // or starting a server
    UI_PLAYING,
    UI_REJOINING,
} UiLink;

typedef struct {
    uint32_t player;
    float x, y;      // just above the avatar
    float distance;  // m
} NameTag;

typedef struct {
    const char *name, *description;
} UiScene;

/// A server on the LAN.
typedef struct {
    char address[32];  // with its port
    Name name;
    Line scene;
    Mode mode;
    uint32_t players, max_players;
    bool has_password, is_other_version;
} UiServer;

/// How things stand. Only `scenes` is kept past ui_draw.
typedef struct {
    int width, height;
    Nanoseconds now;
    const Settings *settings;
    const char *(*key_label)(int key);  // its result need last only until the next call
    const UiScene *scenes;
    size_t scene_count;
    const UiServer *servers;
    size_t server_count;

    UiLink link;
    const char *address;     // of the server, or NULL for one's own
    const Company *company;  // NULL when there is none; then the rest is not read
    ClientStats stats;
    uint32_t player;
    double tick;  // of the view
    ShotType chosen;
    float cooldown;  // s left
    bool is_aiming;  // the window holds the mouse; if not, the player is told to click
    const NameTag *tags;
    size_t tag_count;
} UiModel;

typedef enum {
    UI_HOST,      // `scene`, `mode`, `bots`, `password`, `is_public`
    UI_JOIN,      // `address`, `password`
    UI_RETRY,     // join the last server again, with `password` unless that is empty
    UI_LEAVE,     // or give up joining
    UI_SAY,       // `line`
    UI_SETTINGS,  // `settings`: apply and save them
    UI_RESUME,    // the menu has closed: take the mouse
    UI_QUIT,
} UiRequestKind;

/// What the player asks for.
typedef struct {
    UiRequestKind kind;
    const char *scene;  // one of the model's
    Mode mode;
    int bots;
    bool is_public;  // others may join from the network
    char address[UI_ADDRESS_BYTES + 1];
    char password[UI_PASSWORD_BYTES + 1];  // empty for none
    Line line;
    Settings settings;
} UiRequest;

/// Borrows the fonts.
Ui *ui_create(Fonts *fonts);

/// Accepts NULL.
void ui_destroy(Ui *ui);

// ---- Events ----

/// Give it every key first, with GLFW's action and modifiers. Returns true when the game should not
/// see it, which is never so for a release. Escape and the keys for chat, help and players are ours.
bool ui_on_key(Ui *ui, int key, int action, int modifiers);
void ui_on_character(Ui *ui, uint32_t code);

/// The clipboard's text, after Ctrl+V or Shift+Insert. Any bytes will do.
void ui_on_paste(Ui *ui, const char *text);
void ui_on_pointer(Ui *ui, float x, float y);

/// Returns true as ui_on_key does.
bool ui_on_button(Ui *ui, int button, int action);
bool ui_on_wheel(Ui *ui, float up);
void ui_on_focus_lost(Ui *ui);

// ---- News ----

void ui_add_chat(Ui *ui, const ChatLine *line);

/// A line among the chat from the client itself, such as a warning.
void ui_add_notice(Ui *ui, const char *text);

/// A dialog for a game that ended or could not be joined, with the way forward that suits the
/// Farewell. `sentence` is client_session_ending's, or an Error's message.
void ui_show_ending(Ui *ui, uint32_t farewell, const char *sentence);

/// A dialog for anything else, such as a broken settings file. Up to four wait their turn.
void ui_show_problem(Ui *ui, const char *title, const char *sentence);

void ui_open_menu(Ui *ui);

// ---- Results ----

/// Gives the oldest request, or returns false. Take them all before each ui_draw.
bool ui_take_request(Ui *ui, UiRequest *request);

/// The cursor should be free: the menu or a dialog is open.
bool ui_wants_mouse(const Ui *ui);

/// As ui_wants_mouse, or the chat is open: the game should let go of the keys that it holds.
bool ui_wants_keys(const Ui *ui);

/// The LAN's servers are on the screen, so they should be searched for.
bool ui_wants_servers(const Ui *ui);

/// The Ui owns the canvas, which is valid until its next call. More may be drawn on it.
Canvas *ui_draw(Ui *ui, const UiModel *model);
