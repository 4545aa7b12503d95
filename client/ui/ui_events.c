// Takes keys, text and the pointer to the screen that has the player's attention.

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>

#include "client/ui/ui_state.h"
#include "common/base/utf8.h"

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

static void open_menu(Ui *ui) {
    if (ui->menu.is_open) return;
    ui->chat.is_open = false;
    menu_open(&ui->menu, ITEM_RESUME);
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
    if (key == GLFW_KEY_ESCAPE) open_menu(ui);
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
    Utf8 character = utf8_encode(code);
    if (!ui->drops_character) ui_on_paste(ui, character.text);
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
