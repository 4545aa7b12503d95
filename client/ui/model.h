// What the screens are told, and what they ask for.
#pragma once

#include "client/session/aim/aim.h"
#include "client/session/session.h"
#include "client/settings/settings.h"
#include "client/ui/lab/lab.h"
#include "client/ui/widgets/theme.h"
#include "common/base/array.h"

enum { UI_ADDRESS_BYTES = 259, UI_PASSWORD_BYTES = 256, UI_PATH_BYTES = 260 };
enum { UI_MAX_SERVERS = 64, UI_MAX_BOTS = 16 };

#define NOTICEABLE_SILENCE 1.0f  // s without a word from the server

typedef enum {
    UI_OFFLINE,  // the menu is open, and stays so
    UI_JOINING,  // or starting a server
    UI_PLAYING,
    UI_REJOINING,
} UiConnection;

typedef struct {
    uint32_t player;
    float x, y;      // just above the avatar
    float distance;  // m
} UiTag;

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

/// Who can join one's own server, as it last reported.
typedef struct {
    bool is_open;  // to other machines
    bool has_password;
    char address[24];  // for friends, with its port; empty if private, or on no network
} UiAccess;

typedef struct {
    Name scene;  // empty when there is none
    Mode mode;
    char age[24];  // such as "yesterday"
} UiLastGame;

/// What the command line says of the games that the player hosts.
typedef struct {
    bool is_public, is_bound_to_loopback, has_password;
    int bots;
} UiHostFlags;

/// The state of the client on this frame. Only `scenes`, `key_label`, `address`, `roster` and `lab`
/// are kept past ui_draw.
typedef struct {
    int width, height;
    Nanoseconds now;
    const Settings *settings;
    const char *(*key_label)(int key);  // may be or give NULL, for the key_name
    const UiScene *scenes;
    size_t scene_count;
    const UiServer *servers;
    size_t server_count;

    UiConnection connection;
    const char *address;   // of the server, or NULL for one's own
    bool hosts_game;       // on one's own server, which shows no recording
    UiAccess access;       // on one's own server, while the menu is open
    UiLastGame last_game;  // that Continue brings back
    const char *trouble;   // why it is rejoining, worded as client_session_ending; may be NULL
    const ClientRoster *roster;  // NULL when there is none; then the rest is not read
    ClientStats stats;
    uint32_t player;
    double tick;  // of the view
    ShotTunings tunings;
    bool fireballs_burst;
    ShotType chosen;
    AimStatus aim;
    float cooldown;  // s left
    bool is_aiming;  // the window holds the mouse; if not, the player is told to click
    const UiTag *tags;
    size_t tag_count;
    const ClientLab *lab;  // may be NULL, for no lab
} UiModel;

static inline KeyCaptions ui_key_captions(const UiModel *model) {
    return (KeyCaptions){&model->settings->keys, model->key_label};
}

typedef enum {
    UI_HOST,  // `scene`, `mode`, `bots`; unless `hosts_game`, `password`, `is_public`, `is_lab`
    UI_CONTINUE,
    UI_SCENE,  // `scene`, on the present server
    UI_OPEN,   // one's own server to others, after setting `password` unless that is empty
    UI_CLOSE,
    UI_PASSWORD,    // `password`, of one's own server
    UI_JOIN,        // `address`, `password`
    UI_RETRY,       // join the last server again, with `password` unless that is empty
    UI_RETRY_OPEN,  // the same, with no password
    UI_LEAVE,       // or give up joining
    UI_SAY,         // `line`
    UI_SETTINGS,    // `settings`: apply and save them
    UI_LAB,         // `lab`
    UI_QUIT,
} UiRequestKind;

/// What the player asks for.
typedef struct {
    UiRequestKind kind;
    char scene[UI_PATH_BYTES + 1];  // a name or a path
    Mode mode;
    int bots;
    bool is_public;  // others may join from the network
    bool is_lab;     // and they may all use the lab
    char address[UI_ADDRESS_BYTES + 1];
    char password[UI_PASSWORD_BYTES + 1];  // empty for none
    Line line;
    Settings settings;
    LabRequest lab;
} UiRequest;

typedef ARRAY(UiRequest) UiRequests;
