#include "client/ui/ui.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "client/text/utf8.h"
#include "client/ui/chat.h"
#include "client/ui/dialog.h"
#include "client/ui/experiments.h"
#include "client/ui/hud.h"
#include "client/ui/menu.h"
#include "client/ui/theme.h"
#include "common/base/memory.h"
#include "common/base/text.h"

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
    bool had_mouse;

    // The last model, for the events between frames. It points only to what we own or may keep.
    UiModel known;
    UiServer servers[UI_MAX_SERVERS];
    char address[UI_ADDRESS_BYTES + 1];  // of the last server; empty for one's own
    Nanoseconds link_changed_at, dialog_opened_at;

    float pointer_x, pointer_y;  // pixels
    float wheel;                 // what is left of a step
    bool drops_character;        // the key that typed it has had another use
};

Ui *ui_create(Fonts *fonts) {
    Ui *ui = memory_allocate(1, sizeof *ui);
    ui->canvas.fonts = fonts;
    menu_init(&ui->menu, &ui->requests);
    ui->experiments.requests = &ui->requests;
    ui->known = (UiModel){.link = UI_PLAYING, .settings = &ui->menu.settings};
    ui->pointer_x = ui->pointer_y = -1;
    return ui;
}

void ui_destroy(Ui *ui) {
    if (!ui) return;
    canvas_free(&ui->canvas);
    array_free(&ui->requests);
    free(ui);
}

static Screen screen_of(const Ui *ui) {
    if (ui->dialog_count > 0) return SCREEN_DIALOG;
    if (ui->menu.is_open || ui->known.link == UI_OFFLINE) return SCREEN_MENU;
    if (ui->known.link == UI_JOINING) return SCREEN_JOINING;
    if (ui->experiments.is_open) return SCREEN_LAB;
    return ui->chat.is_open ? SCREEN_CHAT : SCREEN_GAME;
}

// ---- News ----

void ui_add_chat(Ui *ui, const ChatLine *line) {
    chat_add(&ui->chat, line);
}

void ui_add_notice(Ui *ui, const char *text) {
    chat_add_notice(&ui->chat, text);
}

static void add_dialog(Ui *ui, Dialog dialog) {
    for (size_t i = 0; i < ui->dialog_count; i++)
        if (strcmp(ui->dialogs[i].text, dialog.text) == 0) return;
    if (ui->dialog_count == 0) ui->dialog_opened_at = ui->known.now;
    if (ui->dialog_count < MAX_DIALOGS) ui->dialog_count++;
    ui->dialogs[ui->dialog_count - 1] = dialog;
    ui->menu.is_binding = false;
    // What was asked for has been refused at once, so the player will want to mend it.
    if (ui->menu.has_just_finished) ui->menu.is_open = true;
}

void ui_show_ending(Ui *ui, uint32_t farewell, const char *sentence) {
    add_dialog(ui, dialog_for_ending(farewell, sentence, ui->address));
}

void ui_show_problem(Ui *ui, const char *title, const char *sentence) {
    add_dialog(ui, dialog_for_problem(title, sentence));
}

void ui_open_menu(Ui *ui) {
    if (ui->menu.is_open) return;
    ui->chat.is_open = false;
    menu_open(&ui->menu, ITEM_RESUME);
}

// ---- Running the screens ----

static void run_dialog(Ui *ui, Event *event) {
    // A player who was flying up should still get to read it.
    bool is_new = ui->known.now - ui->dialog_opened_at < SECOND;
    if (is_new && event->kind == EVENT_KEY && event->key == GLFW_KEY_SPACE) return;
    DialogOutcome outcome = dialog_run(&ui->dialogs[0], &ui->canvas, event);
    if (outcome == DIALOG_OPEN) return;
    if (outcome == DIALOG_ACCEPTED) {
        UiRequest request = dialog_request(&ui->dialogs[0]);
        menu_finish(&ui->menu, &request);
    }
    ui->dialog_count--;
    memmove(ui->dialogs, ui->dialogs + 1, ui->dialog_count * sizeof(Dialog));
}

static void run_screen(Ui *ui, const UiModel *model, Event *event) {
    event->x = ui->pointer_x / ui->canvas.scale;
    event->y = ui->pointer_y / ui->canvas.scale;
    Line line;
    LabLayout layout;
    switch (screen_of(ui)) {
    case SCREEN_DIALOG: run_dialog(ui, event); break;
    case SCREEN_MENU:
        menu_run(&ui->menu, model, &ui->canvas, event);
        if (ui->menu.locked_server)
            add_dialog(ui, dialog_for_locked_server(ui->menu.locked_server));
        ui->menu.locked_server = NULL;
        break;
    case SCREEN_JOINING:
        // A join that is over in a moment should not flash a card.
        ui->canvas.opacity = (float)time_to_seconds(model->now - ui->link_changed_at) * 5 - 1;
        if (dialog_run_joining(model, &ui->canvas, event))
            array_push(&ui->requests, (UiRequest){.kind = UI_LEAVE});
        ui->canvas.opacity = 1;
        break;
    case SCREEN_LAB:
        layout = lab_layout(model, &ui->canvas, true);
        experiments_run(&ui->experiments, model, &layout, &ui->canvas, event);
        break;
    case SCREEN_CHAT:
        if (chat_on_event(&ui->chat, event, &line))
            array_push(&ui->requests, (UiRequest){.kind = UI_SAY, .line = line});
        break;
    case SCREEN_GAME: break;
    }
}

/// Returns true when a control took it.
static bool handle(Ui *ui, Event event) {
    canvas_begin(&ui->canvas, ui->known.width, ui->known.height);
    run_screen(ui, &ui->known, &event);
    return event.kind == EVENT_NONE;
}

// Saving waits for the disk, so a name or a slider is sent only once the player has done with it.
static void settle(Ui *ui) {
    if (!ui->menu.is_naming && !ui->menu.form.is_dragging) menu_send_settings(&ui->menu);
    bool has_mouse = ui_wants_mouse(ui);
    if (ui->had_mouse && !has_mouse) array_push(&ui->requests, (UiRequest){.kind = UI_RESUME});
    ui->had_mouse = has_mouse;
}

// ---- Events ----

static bool press_in_game(Ui *ui, Key key, bool is_repeat) {
    Action action = bindings_action(&ui->menu.settings.keys, key);
    const Desk *desk = ui->known.desk;
    bool frees_pointer = action == ACTION_EXPERIMENTS && desk && desk_is_in_use(desk);
    if (key != GLFW_KEY_ESCAPE && action != ACTION_CHAT && action != ACTION_HELP
        && action != ACTION_PLAYERS && !frees_pointer)
        return false;
    if (is_repeat) return true;
    if (key == GLFW_KEY_ESCAPE) ui_open_menu(ui);
    if (action == ACTION_CHAT && ui->known.link >= UI_PLAYING) chat_open(&ui->chat);
    if (action == ACTION_HELP) ui->shows_keys = !ui->shows_keys;
    if (action == ACTION_PLAYERS) ui->shows_players = true;
    if (frees_pointer) experiments_open(&ui->experiments, desk);
    return true;
}

// The lab's keys go on working, but for those that need the crosshair.
static bool press_in_lab(Ui *ui, Key key, bool is_repeat) {
    Action action = bindings_action(&ui->menu.settings.keys, key);
    if (action == ACTION_EXPERIMENTS && !is_repeat) ui->experiments.is_open = false;
    return action < ACTION_FULL_SCREEN || action == ACTION_SPAWN || action == ACTION_DRAG
           || action == ACTION_DELETE;
}

static void release(Ui *ui, Key key) {
    if (bindings_action(&ui->menu.settings.keys, key) == ACTION_PLAYERS) ui->shows_players = false;
    bool is_button = key == KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT;
    if (is_button) ui->menu.form.is_dragging = false;
    if (is_button || !experiments_is_dragging(&ui->experiments))
        experiments_let_go(&ui->experiments);
}

static bool may_repeat(int key) {
    return key != GLFW_KEY_ENTER && key != GLFW_KEY_KP_ENTER && key != GLFW_KEY_ESCAPE
           && key != GLFW_KEY_SPACE;
}

// Shortcuts such as Ctrl+A go by the letter on the key, and not by its place.
static int by_letter(const Ui *ui, int key, int modifiers) {
    if (!(modifiers & GLFW_MOD_CONTROL) || !key_name(key)) return key;
    const char *caption = key_caption(&ui->known, key);
    return isalpha((unsigned char)caption[0]) && !caption[1] ? toupper((unsigned char)caption[0])
                                                             : key;
}

bool ui_on_key(Ui *ui, int key, int action, int modifiers) {
    bool is_repeat = action == GLFW_REPEAT, is_taken = true, is_used = false;
    if (action == GLFW_RELEASE) {
        release(ui, key);
        is_taken = false;
    } else if (screen_of(ui) == SCREEN_GAME) {
        is_taken = is_used = press_in_game(ui, key, is_repeat);
    } else if (ui->menu.is_binding) {
        if (!is_repeat) menu_bind(&ui->menu, key);
    } else if (screen_of(ui) == SCREEN_LAB) {
        Event event = {.kind = EVENT_KEY, .key = key, .modifiers = modifiers};
        is_taken = ((!is_repeat || may_repeat(key)) && handle(ui, event))
                   || press_in_lab(ui, key, is_repeat);
    } else if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) {
        is_taken = bindings_action(&ui->menu.settings.keys, key) != ACTION_FULL_SCREEN;
    } else if (!is_repeat || may_repeat(key)) {
        is_used = handle(ui, (Event){.kind = EVENT_KEY,
                                     .key = by_letter(ui, key, modifiers),
                                     .modifiers = modifiers});
    }
    bool is_typing_key = key < GLFW_KEY_ESCAPE || (key >= GLFW_KEY_KP_0 && key < GLFW_KEY_KP_ENTER);
    ui->drops_character = is_used && is_typing_key;
    if (!is_repeat) settle(ui);
    return is_taken;
}

void ui_on_character(Ui *ui, uint32_t code) {
    Utf8 character = utf8_encode(code);
    if (!ui->drops_character) ui_on_paste(ui, character.text);
    ui->drops_character = false;
}

void ui_on_paste(Ui *ui, const char *text) {
    if (text && !ui->menu.is_binding) handle(ui, (Event){.kind = EVENT_TEXT, .text = text});
}

void ui_on_pointer(Ui *ui, float x, float y) {
    ui->pointer_x = x;
    ui->pointer_y = y;
    if (ui->menu.form.is_dragging || experiments_is_dragging(&ui->experiments))
        handle(ui, (Event){.kind = EVENT_DRAG});
}

bool ui_on_button(Ui *ui, int button, int action) {
    bool is_taken = action != GLFW_RELEASE;
    if (action == GLFW_RELEASE)
        release(ui, KEY_MOUSE + button);
    else if (screen_of(ui) == SCREEN_GAME)
        is_taken = press_in_game(ui, KEY_MOUSE + button, false);
    else if (ui->menu.is_binding)
        menu_bind(&ui->menu, KEY_MOUSE + button);
    else if (button == GLFW_MOUSE_BUTTON_LEFT)
        handle(ui, (Event){.kind = EVENT_PRESS});
    settle(ui);
    return is_taken;
}

bool ui_on_wheel(Ui *ui, float up) {
    if (screen_of(ui) == SCREEN_GAME) return false;
    float steps;
    ui->wheel = modff(float_clamp(ui->wheel + up, -100, 100), &steps);
    if (steps != 0) handle(ui, (Event){.kind = EVENT_WHEEL, .steps = (int)steps});
    return true;
}

void ui_on_focus_lost(Ui *ui) {
    ui->shows_players = ui->menu.is_binding = ui->menu.form.is_dragging = false;
    menu_send_settings(&ui->menu);
    experiments_let_go(&ui->experiments);
}

// ---- Results ----

bool ui_take_request(Ui *ui, UiRequest *request) {
    UiRequests *requests = &ui->requests;
    if (requests->count == 0) return false;
    *request = requests->items[0];
    memmove(requests->items, requests->items + 1, --requests->count * sizeof *request);
    // A join can fail before any model has told of it.
    if (request->kind == UI_JOIN || request->kind == UI_HOST)
        memcpy(ui->address, request->address, sizeof ui->address);
    return true;
}

bool ui_wants_mouse(const Ui *ui) {
    return screen_of(ui) > SCREEN_CHAT;
}

bool ui_wants_keys(const Ui *ui) {
    return screen_of(ui) != SCREEN_GAME;
}

bool ui_shows_game(const Ui *ui) {
    return screen_of(ui) == SCREEN_GAME || screen_of(ui) == SCREEN_LAB;
}

bool ui_wants_servers(const Ui *ui) {
    return screen_of(ui) == SCREEN_MENU && ui->menu.item == ITEM_LAN;
}

const char *ui_screen_name(const Ui *ui) {
    switch (screen_of(ui)) {
    case SCREEN_CHAT: return "Chat";
    case SCREEN_LAB: return "Experiments";
    case SCREEN_JOINING: return "Joining";
    case SCREEN_MENU: return menu_place(&ui->menu);
    case SCREEN_DIALOG: return ui->dialogs[0].title;
    default: return "";
    }
}

// ---- Drawing ----

// The selection stays on its server when one above it goes.
static size_t remember_servers(Ui *ui, const UiModel *model) {
    size_t count = model->server_count < UI_MAX_SERVERS ? model->server_count : UI_MAX_SERVERS;
    int *selected = &ui->menu.servers.selected;
    const char *address = ui->servers[*selected].address;
    for (size_t i = 0; i < count; i++)
        if (strcmp(model->servers[i].address, address) == 0) *selected = (int)i;
    for (size_t i = 0; i < count; i++) ui->servers[i] = model->servers[i];
    return count;
}

static void remember(Ui *ui, const UiModel *model) {
    if (model->link == UI_PLAYING && ui->known.link < UI_PLAYING) ui->menu.is_open = false;
    if (model->link != ui->known.link) ui->link_changed_at = model->now;
    if (model->link != UI_PLAYING && model->link != UI_REJOINING) ui->chat.is_open = false;
    if (model->link != UI_OFFLINE)
        text_copy_trimmed(ui->address, sizeof ui->address, model->address ? model->address : "");
    if (!model->desk || !desk_is_in_use(model->desk)) ui->experiments.is_open = false;
    ui->menu.has_just_finished = false;
    menu_follow_settings(&ui->menu, model->settings);
    ui->known = (UiModel){.width = model->width,
                          .height = model->height,
                          .now = model->now,
                          .settings = &ui->menu.settings,
                          .key_label = model->key_label,
                          .scenes = model->scenes,
                          .scene_count = model->scene_count,
                          .servers = ui->servers,
                          .server_count = remember_servers(ui, model),
                          .link = model->link,
                          .desk = model->desk};
}

static void draw_game(Ui *ui, const UiModel *model) {
    Canvas *canvas = &ui->canvas;
    if (ui->shows_players && model->company) {
        sheet_draw_players(model, canvas);
        return;
    }
    LabLayout lab = lab_layout(model, canvas, ui->experiments.is_open);
    hud_draw(&ui->hud, model, &lab, canvas);
    chat_draw(&ui->chat, model->now, canvas, lab.chat_left, lab.chat_floor);
    if (ui->experiments.is_open)
        run_screen(ui, model, &(Event){0});
    else if (!model->is_aiming && !ui->chat.is_open && model->link == UI_PLAYING)
        theme_banner(canvas, canvas->width / 2, lab.chat_floor - 38,
                     style_bold(TEXT_BODY, COLOR_TEXT), "Click to play");
    if (ui->shows_keys && !ui->experiments.is_open) sheet_draw_keys(model, canvas);
    if (model->company) hud_draw_name_tags(model, canvas);
}

static void draw_all(Ui *ui, const UiModel *model) {
    canvas_begin(&ui->canvas, model->width, model->height);
    if (screen_of(ui) > SCREEN_LAB)
        run_screen(ui, model, &(Event){0});
    else
        draw_game(ui, model);
}

Canvas *ui_draw(Ui *ui, const UiModel *model) {
    remember(ui, model);
    hud_observe(&ui->hud, model);
    chat_observe(&ui->chat, model);
    if (ui->had_mouse != ui_wants_mouse(ui)) settle(ui);

    UiModel shown = *model;
    shown.servers = ui->known.servers;
    shown.server_count = ui->known.server_count;
    draw_all(ui, &shown);
    if (fonts_make_room(ui->canvas.fonts)) draw_all(ui, &shown);
    return &ui->canvas;
}
