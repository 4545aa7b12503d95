#include "client/ui/ui.h"

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/hud/scores.h"
#include "client/ui/ui_state.h"
#include "common/base/memory.h"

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

Screen ui_screen(const Ui *ui) {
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

void ui_run_screen(Ui *ui, const UiModel *model, Event *event) {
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
    ui->last_model = (UiModel){.width = model->width,
                               .height = model->height,
                               .now = model->now,
                               .settings = &ui->menu.editor.settings,
                               .key_label = model->key_label,
                               .scenes = model->scenes,
                               .scene_count = model->scene_count,
                               .servers = ui->servers,
                               .server_count = remember_servers(ui, model),
                               .connection = model->connection,
                               .address = model->address,
                               .hosts_game = model->hosts_game,
                               .access = model->access,
                               .last_game = model->last_game,
                               .roster = model->roster,
                               .player = model->player,
                               .lab = model->lab};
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
        theme_banner(canvas, canvas->width / 2, layout.chat_floor - 38,
                     style_bold(TEXT_BODY, COLOUR_TEXT), "Click to play");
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
