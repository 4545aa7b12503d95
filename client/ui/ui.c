#include "client/ui/ui.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "client/ui/hud/chat.h"
#include "client/ui/hud/hud.h"
#include "client/ui/hud/scores.h"
#include "client/ui/lab/panels/experiments.h"
#include "client/ui/menu/dialog.h"
#include "client/ui/menu/menu.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"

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

Ui *ui_create(Fonts *fonts) {
    Ui *ui = memory_allocate(1, sizeof *ui);
    ui->canvas.fonts = fonts;
    menu_init(&ui->menu, &ui->requests);
    ui->experiments.requests = &ui->requests;
    ui->last_model = (UiModel){.connection = UI_PLAYING, .settings = &ui->menu.editor.settings};
    ui->pointer_x = ui->pointer_y = -1;
    return ui;
}

void ui_destroy(Ui *ui) {
    if (!ui) return;
    canvas_free(&ui->canvas);
    array_free(&ui->requests);
    free(ui);
}

void ui_set_host_flags(Ui *ui, UiHostFlags flags) {
    ui->menu.page.flags = flags;
    ui->menu.host.is_public = flags.is_public;
    ui->menu.host.bots = (float)flags.bots;
}

static Screen ui_screen(const Ui *ui) {
    if (ui->dialog_count > 0) return SCREEN_DIALOG;
    if (ui->menu.is_open || ui->last_model.connection == UI_OFFLINE) return SCREEN_MENU;
    if (ui->last_model.connection == UI_JOINING) return SCREEN_JOINING;
    if (ui->experiments.is_open) return SCREEN_LAB;
    return ui->chat.is_open ? SCREEN_CHAT : SCREEN_GAME;
}

// ---- Messages ----

void ui_add_chat(Ui *ui, const ChatLine *line) {
    chat_add(&ui->chat, line);
}

void ui_add_notice(Ui *ui, const char *text) {
    chat_add_notice(&ui->chat, text);
}

void ui_add_access_notice(Ui *ui, UiAccess access) {
    ui_add_notice(ui, access_summary(&access).text);
}

static void add_dialog(Ui *ui, Dialog dialog) {
    for (size_t i = 0; i < ui->dialog_count; i++)
        if (strcmp(ui->dialogs[i].text, dialog.text) == 0) return;
    if (ui->dialog_count == 0) ui->dialog_opened_at = ui->last_model.now;
    if (ui->dialog_count < MAX_DIALOGS) ui->dialog_count++;
    ui->dialogs[ui->dialog_count - 1] = dialog;
    ui->menu.editor.is_binding = false;
    // What was asked for has been refused, so the player will want to mend it.
    if (ui->menu.has_just_finished) ui->menu.is_open = true;
}

void ui_show_disconnection(Ui *ui, const char *address, uint32_t disconnect_reason,
                           const char *sentence) {
    add_dialog(ui, dialog_for_disconnection(disconnect_reason, sentence, address));
}

void ui_show_open_server(Ui *ui, const char *address) {
    add_dialog(ui, dialog_for_open_server(address));
}

void ui_show_problem(Ui *ui, const char *title, const char *sentence) {
    add_dialog(ui, dialog_for_problem(title, sentence));
}

// ---- Running the screens ----

static LabLayout lay_out_lab(const Ui *ui, const UiModel *model) {
    const Canvas *canvas = &ui->canvas;
    return lab_layout(model->lab, canvas, hud_shot_bar(canvas), hud_hints(model, canvas),
                      ui->experiments.is_open);
}

static void run_dialog(Ui *ui, Event *event) {
    // A player who was flying up should still get to read it.
    bool is_new = ui->last_model.now - ui->dialog_opened_at < SECOND;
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

/// Draws the screen that has the attention, and lets it act on the event.
static void ui_run_screen(Ui *ui, const UiModel *model, Event *event) {
    event->x = ui->pointer_x / ui->canvas.scale;
    event->y = ui->pointer_y / ui->canvas.scale;
    Line line;
    LabLayout layout;
    switch (ui_screen(ui)) {
    case SCREEN_DIALOG: run_dialog(ui, event); break;
    case SCREEN_MENU:
        menu_run(&ui->menu, model, &ui->canvas, event);
        if (ui->menu.join.locked_server)
            add_dialog(ui, dialog_for_locked_server(ui->menu.join.locked_server));
        ui->menu.join.locked_server = NULL;
        break;
    case SCREEN_JOINING:
        // A join that is over in a moment should not flash a card.
        ui->canvas.opacity = (float)time_to_seconds(model->now - ui->connection_changed_at) * 5 - 1;
        if (dialog_run_joining(model, &ui->canvas, event))
            array_push(&ui->requests, (UiRequest){.kind = UI_LEAVE});
        ui->canvas.opacity = 1;
        break;
    case SCREEN_LAB:
        layout = lay_out_lab(ui, model);
        experiments_run(&ui->experiments, model->lab, model->now, &layout, &ui->canvas, event);
        break;
    case SCREEN_CHAT:
        if (chat_on_event(&ui->chat, event, &line))
            array_push(&ui->requests, (UiRequest){.kind = UI_SAY, .line = line});
        break;
    case SCREEN_GAME: break;
    }
}

// ---- Events ----

/// Returns true when a control took it.
static bool handle(Ui *ui, Event event) {
    canvas_begin(&ui->canvas, ui->last_model.width, ui->last_model.height);
    ui_run_screen(ui, &ui->last_model, &event);
    return event.kind == EVENT_NONE;
}

// Saving waits for the disk, so a name or a slider is sent only once the player has done with it.
static void send_finished_settings(Ui *ui) {
    if (!ui->menu.editor.is_naming && !ui->menu.page.form.is_dragging)
        menu_send_settings(&ui->menu);
}

static bool press_in_game(Ui *ui, Key key, bool is_repeat) {
    if (!is_repeat) ui->menu.has_just_finished = false;
    Action action = bindings_action(&ui->menu.editor.settings.keys, key);
    const ClientLab *lab = ui->last_model.lab;
    bool frees_pointer = action == ACTION_EXPERIMENTS && lab && client_lab_is_in_use(lab);
    if (key != GLFW_KEY_ESCAPE && action != ACTION_CHAT && action != ACTION_HELP
        && action != ACTION_PLAYERS && !frees_pointer)
        return false;
    if (is_repeat) return true;
    if (key == GLFW_KEY_ESCAPE) menu_open(&ui->menu, ITEM_RESUME);
    if (action == ACTION_CHAT && ui->last_model.connection >= UI_PLAYING) chat_open(&ui->chat);
    if (action == ACTION_HELP) ui->shows_keys = !ui->shows_keys;
    if (action == ACTION_PLAYERS) ui->shows_players = true;
    if (frees_pointer) experiments_open(&ui->experiments, lab);
    return true;
}

// The lab's keys go on working, but for those that need the crosshair.
static bool press_in_lab(Ui *ui, Key key, bool is_repeat) {
    Action action = bindings_action(&ui->menu.editor.settings.keys, key);
    if (action == ACTION_EXPERIMENTS && !is_repeat) ui->experiments.is_open = false;
    return action < ACTION_FULL_SCREEN || action == ACTION_SPAWN || action == ACTION_DRAG
           || action == ACTION_DELETE;
}

static void release(Ui *ui, Key key) {
    if (bindings_action(&ui->menu.editor.settings.keys, key) == ACTION_PLAYERS)
        ui->shows_players = false;
    bool is_button = key == KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT;
    if (is_button) ui->menu.page.form.is_dragging = false;
    if (is_button || !experiments_is_dragging(&ui->experiments))
        experiments_release(&ui->experiments);
}

static bool may_repeat(int key) {
    return key != GLFW_KEY_ENTER && key != GLFW_KEY_KP_ENTER && key != GLFW_KEY_ESCAPE
           && key != GLFW_KEY_SPACE;
}

// Shortcuts such as Ctrl+A go by the letter on the key, and not by its place.
static int by_letter(const Ui *ui, int key, int modifiers) {
    if (!(modifiers & GLFW_MOD_CONTROL) || !key_name(key)) return key;
    const char *caption = key_caption(ui_key_captions(&ui->last_model), key);
    return isalpha((unsigned char)caption[0]) && !caption[1] ? toupper((unsigned char)caption[0])
                                                             : key;
}

bool ui_on_key(Ui *ui, int key, int action, int modifiers) {
    bool is_repeat = action == GLFW_REPEAT, is_taken = true, is_used = false;
    if (action == GLFW_RELEASE) {
        release(ui, key);
        is_taken = false;
    } else if (ui_screen(ui) == SCREEN_GAME) {
        is_taken = is_used = press_in_game(ui, key, is_repeat);
    } else if (ui->menu.editor.is_binding) {
        if (!is_repeat) settings_editor_bind(&ui->menu.editor, key);
    } else if (ui_screen(ui) == SCREEN_LAB) {
        Event event = {.kind = EVENT_KEY, .key = key, .modifiers = modifiers};
        is_taken = ((!is_repeat || may_repeat(key)) && handle(ui, event))
                   || press_in_lab(ui, key, is_repeat);
    } else if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) {
        is_taken = bindings_action(&ui->menu.editor.settings.keys, key) != ACTION_FULL_SCREEN;
    } else if (!is_repeat || may_repeat(key)) {
        is_used = handle(ui, (Event){.kind = EVENT_KEY,
                                     .key = by_letter(ui, key, modifiers),
                                     .modifiers = modifiers});
    }
    bool is_typing_key = key < GLFW_KEY_ESCAPE || (key >= GLFW_KEY_KP_0 && key < GLFW_KEY_KP_ENTER);
    ui->drops_character = is_used && is_typing_key;
    if (!is_repeat) send_finished_settings(ui);
    return is_taken;
}

void ui_on_character(Ui *ui, uint32_t code) {
    if (!ui->drops_character) ui_on_paste(ui, utf8_encode(code).text);
    ui->drops_character = false;
}

void ui_on_paste(Ui *ui, const char *text) {
    if (text && !ui->menu.editor.is_binding) handle(ui, (Event){.kind = EVENT_TEXT, .text = text});
}

void ui_on_pointer(Ui *ui, float x, float y) {
    ui->pointer_x = x;
    ui->pointer_y = y;
    if (ui->menu.page.form.is_dragging || experiments_is_dragging(&ui->experiments))
        handle(ui, (Event){.kind = EVENT_DRAG});
}

bool ui_on_button(Ui *ui, int button, int action) {
    bool is_taken = action != GLFW_RELEASE;
    if (action == GLFW_RELEASE)
        release(ui, KEY_MOUSE + button);
    else if (ui_screen(ui) == SCREEN_GAME)
        is_taken = press_in_game(ui, KEY_MOUSE + button, false);
    else if (ui->menu.editor.is_binding)
        settings_editor_bind(&ui->menu.editor, KEY_MOUSE + button);
    else if (button == GLFW_MOUSE_BUTTON_LEFT)
        handle(ui, (Event){.kind = EVENT_PRESS});
    send_finished_settings(ui);
    return is_taken;
}

bool ui_on_wheel(Ui *ui, float up) {
    if (ui_screen(ui) == SCREEN_GAME) return false;
    float steps;
    ui->wheel = modff(float_clamp(ui->wheel + up, -100, 100), &steps);
    if (steps != 0) handle(ui, (Event){.kind = EVENT_WHEEL, .steps = (int)steps});
    return true;
}

void ui_on_focus_lost(Ui *ui) {
    ui->shows_players = ui->menu.editor.is_binding = ui->menu.page.form.is_dragging = false;
    menu_send_settings(&ui->menu);
    experiments_release(&ui->experiments);
}

// ---- Results ----

bool ui_take_request(Ui *ui, UiRequest *request) {
    UiRequests *requests = &ui->requests;
    if (requests->count == 0) return false;
    *request = requests->items[0];
    memmove(requests->items, requests->items + 1, --requests->count * sizeof *request);
    return true;
}

bool ui_wants_mouse(const Ui *ui) {
    return ui_screen(ui) > SCREEN_CHAT;
}

bool ui_wants_keys(const Ui *ui) {
    return ui_screen(ui) != SCREEN_GAME;
}

bool ui_shows_game(const Ui *ui) {
    return ui_screen(ui) == SCREEN_GAME || ui_screen(ui) == SCREEN_LAB;
}

bool ui_wants_servers(const Ui *ui) {
    return ui_screen(ui) == SCREEN_MENU && ui->menu.item == ITEM_LAN;
}

const char *ui_screen_name(const Ui *ui) {
    switch (ui_screen(ui)) {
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
    int *selected = &ui->menu.join.servers.selected;
    const char *address = ui->servers[*selected].address;
    for (size_t i = 0; i < count; i++)
        if (strcmp(model->servers[i].address, address) == 0) *selected = (int)i;
    for (size_t i = 0; i < count; i++) ui->servers[i] = model->servers[i];
    return count;
}

static void remember(Ui *ui, const UiModel *model) {
    if (model->connection == UI_PLAYING && ui->last_model.connection < UI_PLAYING)
        ui->menu.is_open = false;
    if (model->connection != ui->last_model.connection) ui->connection_changed_at = model->now;
    if (model->connection != UI_PLAYING && model->connection != UI_REJOINING)
        ui->chat.is_open = false;
    if (!model->lab || !client_lab_is_in_use(model->lab)) ui->experiments.is_open = false;
    menu_follow_settings(&ui->menu, model->settings);
    ui->last_model = *model;
    ui->last_model.settings = &ui->menu.editor.settings;
    ui->last_model.servers = ui->servers;
    ui->last_model.server_count = remember_servers(ui, model);
    ui->last_model.trouble = NULL;
    ui->last_model.tag_count = 0;
}

static void draw_game(Ui *ui, const UiModel *model) {
    Canvas *canvas = &ui->canvas;
    if (ui->shows_players && model->roster) {
        scores_draw_board(model, canvas);
        return;
    }
    LabLayout layout = lay_out_lab(ui, model);
    if (model->roster) {
        bool is_on = model->roster->round.phase != PHASE_OVER;
        if (is_on && model->is_aiming) hud_draw_crosshair(&ui->hud, model->aim, canvas);
        if (!layout.hides_shot_bar) hud_draw_shot_bar(&ui->hud, model, canvas);
        if (!layout.hides_score) scores_draw(model, canvas);
        if (model->lab) lab_draw(&layout, model->lab, ui_key_captions(model), canvas);
    }
    hud_draw_status(&ui->hud, model, canvas,
                    layout.legend.height > 0 ? layout.chat_floor - 76 : 92);
    chat_draw(&ui->chat, model->now, canvas, layout.chat_left, layout.chat_floor);
    if (ui->experiments.is_open)
        ui_run_screen(ui, model, &(Event){0});
    else if (!model->is_aiming && !ui->chat.is_open && model->connection == UI_PLAYING)
        theme_banner(canvas, canvas->width / 2, layout.chat_floor - 38, STRONG_STYLE,
                     "Click to play");
    if (ui->shows_keys && !ui->experiments.is_open) hud_draw_key_list(model, canvas);
    if (model->roster) hud_draw_name_tags(model, canvas);
}

static void draw_all(Ui *ui, const UiModel *model) {
    canvas_begin(&ui->canvas, model->width, model->height);
    if (ui_screen(ui) > SCREEN_LAB)
        ui_run_screen(ui, model, &(Event){0});
    else
        draw_game(ui, model);
}

Canvas *ui_draw(Ui *ui, const UiModel *model) {
    remember(ui, model);
    hud_observe(&ui->hud, model);
    chat_observe(&ui->chat, model);

    UiModel shown = *model;
    shown.servers = ui->last_model.servers;
    shown.server_count = ui->last_model.server_count;
    draw_all(ui, &shown);
    if (fonts_make_room(ui->canvas.fonts)) draw_all(ui, &shown);
    return &ui->canvas;
}
