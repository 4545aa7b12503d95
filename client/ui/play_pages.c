// The menu's pages for getting into a game.

#include <stdio.h>
#include <string.h>

#include "client/ui/menu.h"
#include "client/ui/standings.h"
#include "client/ui/theme.h"
#include "common/base/text.h"

#define NOTE_STYLE style_plain(TEXT_SMALL, COLOUR_DIM)

// ---- This game ----

static void draw_fact(Menu *menu, Rect *area, const char *label, const char *value) {
    Canvas *canvas = menu->form.canvas;
    canvas_fill(canvas, (Rect){area->x, area->y - GAP / 2, area->width, 1}, 0, COLOUR_CONTROL);
    canvas_text(canvas, form_row(&menu->form, area, 120, label),
                style_plain(TEXT_BODY, COLOUR_TEXT), value);
}

void page_game(Menu *menu, const UiModel *model, Rect area) {
    Canvas *canvas = menu->form.canvas;
    const ClientRoster *roster = model->roster;
    TextStyle heading = style_bold(TEXT_HEADING, COLOUR_TEXT);
    TextStyle body = style_plain(TEXT_BODY, COLOUR_DIM);
    canvas_text(canvas, rect_cut_bottom(&area, 24), style_plain(TEXT_SMALL, COLOUR_FAINT),
                "The arrow keys move, Enter chooses, and Esc goes back.");
    if (model->link != UI_PLAYING || !roster) {
        bool is_offline = model->link == UI_OFFLINE;
        canvas_text(canvas, rect_cut_top(&area, 36), heading,
                    is_offline ? "Not in a game" : "Rejoining\u2026");
        canvas_text(canvas, rect_cut_top(&area, 24), body,
                    is_offline ? "Host one, or join a friend's." : "The server is not answering.");
        return;
    }
    const char *server = roster->server_name.text;
    canvas_text(canvas, rect_cut_top(&area, 36), heading,
                model->address && *server ? server : "This game");
    canvas_text(canvas, rect_cut_top(&area, 24), body, mode_summary(roster->round.mode));
    rect_cut_top(&area, PADDING);

    char players[16];
    snprintf(players, sizeof players, "%d", standings_of(roster).count);
    draw_fact(menu, &area, "Scene", roster->scene_name.text);
    draw_fact(menu, &area, "Mode", mode_title(roster->round.mode));
    draw_fact(menu, &area, "Server", model->address ? model->address : "This computer");
    if (model->invitation) draw_fact(menu, &area, "Friends join", model->invitation);
    draw_fact(menu, &area, "Players", players);
    draw_fact(menu, &area, "Your name", roster->players[model->player].name.text);
}

// ---- Hosting ----

static void run_scene_list(Menu *menu, const UiModel *model, Rect area) {
    List *list = &menu->scenes;
    form_list(&menu->form, area, 32, (int)model->scene_count, list);
    for (int i = list->first; i < list->first + list->shown; i++)
        canvas_text(menu->form.canvas, rect_inset(list_row(list, i), 10, 0),
                    i == list->selected ? style_bold(TEXT_BODY, COLOUR_ACCENT)
                                        : style_plain(TEXT_BODY, COLOUR_TEXT),
                    model->scenes[i].name);
}

void page_host(Menu *menu, const UiModel *model, Rect area) {
    static const Range bots = {0, UI_MAX_BOTS, 1, .shown_times = 1, .unit = ""};
    const float label = 112;
    const char *modes[MODE_COUNT];
    for (Mode mode = 0; mode < MODE_COUNT; mode++) modes[mode] = mode_title(mode);
    Form *form = &menu->form;

    run_scene_list(menu, model, rect_cut_left(&area, 156));
    rect_cut_left(&area, 20);
    Rect footer = menu_footer(&area), about = rect_cut_top(&area, 76);
    const UiScene *scene = model->scene_count ? &model->scenes[menu->scenes.selected] : NULL;
    if (scene && scene->description)
        canvas_paragraph(form->canvas, about, style_plain(TEXT_BODY, COLOUR_TEXT),
                         scene->description);

    form_choice(form, form_row(form, &area, label, "Mode"), modes, MODE_COUNT, &menu->mode);
    Rect summary = rect_cut_top(&area, 28);
    rect_cut_left(&summary, label);
    canvas_text(form->canvas, rect_cut_top(&summary, 16), NOTE_STYLE,
                mode_summary((Mode)menu->mode));
    form_slider(form, form_row(form, &area, label, "Bots"), &bots, &menu->bots);
    form_switch(form, form_row(form, &area, label, "Let others in"), &menu->is_public);
    if (menu->is_public) {
        form_field(form, form_row(form, &area, label, "Password"), &menu->host_password,
                   "None: anyone may join");
        form_switch(form, form_row(form, &area, label, "Lab for all"), &menu->is_lab);
    }

    if (!form_button(form, rect_cut_right(&footer, BUTTON_WIDTH),
                     scene ? BUTTON_PRIMARY : BUTTON_DISABLED, "Start")
        || !scene)
        return;
    UiRequest request = {.kind = UI_HOST,
                         .scene = scene->name,
                         .mode = (Mode)menu->mode,
                         .bots = (int)menu->bots,
                         .is_public = menu->is_public,
                         .is_lab = menu->is_public && menu->is_lab};
    if (menu->is_public) memcpy(request.password, menu->host_password.text, UI_PASSWORD_BYTES);
    menu_finish(menu, &request);
}

// ---- Lessons ----

#define LESSON_PREFIX "lesson"

static const UiScene *find_lesson(const UiModel *model, int index) {
    for (size_t i = 0; i < model->scene_count; i++)
        if (strncmp(model->scenes[i].name, LESSON_PREFIX, strlen(LESSON_PREFIX)) == 0
            && index-- == 0)
            return &model->scenes[i];
    return NULL;
}

// Its description is a title, a colon and a summary.
static void draw_lesson(Canvas *canvas, Rect row, int index, const char *about, bool is_chosen) {
    row = rect_inset(row, 14, 10);
    canvas_print(canvas, rect_cut_left(&row, 34),
                 style_bold(TEXT_HEADING, is_chosen ? COLOUR_ACCENT : COLOUR_DIM), "%d", index + 1);
    size_t title = strcspn(about, ":");
    canvas_print(canvas, rect_cut_top(&row, 22),
                 style_bold(TEXT_BODY, is_chosen ? COLOUR_ACCENT : COLOUR_TEXT), "%.*s", (int)title,
                 about);
    canvas_text(canvas, row, NOTE_STYLE, about + title + strspn(about + title, ": "));
}

void page_lessons(Menu *menu, const UiModel *model, Rect area) {
    Form *form = &menu->form;
    List *list = &menu->lessons;
    Rect footer = menu_footer(&area);
    int count = 0;
    while (find_lesson(model, count)) count++;
    form_list(form, area, 62, count, list);
    for (int i = list->first; i < list->first + list->shown; i++)
        draw_lesson(form->canvas, list_row(list, i), i, find_lesson(model, i)->description,
                    i == list->selected);
    const UiScene *lesson = find_lesson(model, list->selected);
    bool is_pressed = form_button(form, rect_cut_right(&footer, BUTTON_WIDTH),
                                  lesson ? BUTTON_PRIMARY : BUTTON_DISABLED, "Start");
    canvas_text(form->canvas, footer, style_plain(TEXT_SMALL, COLOUR_FAINT),
                "Each is a small world of its own, with the lab at hand.");
    if (is_pressed && lesson) menu_finish(menu, &(UiRequest){UI_HOST, .scene = lesson->name});
}

// ---- Joining ----

void page_join(Menu *menu, const UiModel *model, Rect area) {
    (void)model;
    const float label = 112;
    Form *form = &menu->form;
    Rect footer = menu_footer(&area);
    form_field(form, form_row(form, &area, label, "Address"), &menu->address,
               "192.168.1.20 or example.org:" SPELL(DEFAULT_PORT));
    form_field(form, form_row(form, &area, label, "Password"), &menu->join_password,
               "If the server has one");
    rect_cut_left(&area, label);
    canvas_paragraph(
        form->canvas, area, NOTE_STYLE,
        "With no port in the address, Topple uses " SPELL(DEFAULT_PORT) ". Ctrl+V pastes.");

    UiRequest request = {.kind = UI_JOIN};
    text_copy_trimmed(request.address, sizeof request.address, menu->address.text);
    if (!form_button(form, rect_cut_right(&footer, BUTTON_WIDTH),
                     request.address[0] ? BUTTON_PRIMARY : BUTTON_DISABLED, "Join"))
        return;
    memcpy(request.password, menu->join_password.text, UI_PASSWORD_BYTES);
    field_clear(&menu->join_password);  // so that it is never offered to another server
    menu_finish(menu, &request);
}

static void draw_lock(Canvas *canvas, Rect rect) {
    float x = rect.x + rect.width / 2, y = rect.y + rect.height / 2;
    canvas_outline(canvas, (Rect){x - 4, y - 8, 8, 12}, 4, 1.6f, COLOUR_DIM);
    canvas_fill(canvas, (Rect){x - 6, y - 2, 12, 9}, 2, COLOUR_DIM);
}

static void draw_server(Canvas *canvas, Rect row, const UiServer *server) {
    row = rect_inset(row, 12, 3);
    bool is_full = server->players >= server->max_players;
    Rect figure = rect_cut_right(&row, server->is_other_version ? 130 : 80);
    if (server->is_other_version)
        canvas_text(canvas, figure, style_right(style_plain(TEXT_SMALL, COLOUR_BAD)),
                    "Another version");
    else
        canvas_print(canvas, figure,
                     style_right(style_plain(TEXT_BODY, is_full ? COLOUR_BAD : COLOUR_TEXT)),
                     "%u / %u", server->players, server->max_players);
    if (server->has_password) draw_lock(canvas, rect_cut_right(&row, 24));

    canvas_text(canvas, rect_cut_top(&row, 20), style_bold(TEXT_BODY, COLOUR_TEXT),
                server->name.text[0] ? server->name.text : server->address);
    canvas_print(canvas, row, NOTE_STYLE, "%s  \u00b7  %s  \u00b7  %s", mode_title(server->mode),
                 server->scene.text, server->address);
}

void page_lan(Menu *menu, const UiModel *model, Rect area) {
    Form *form = &menu->form;
    List *list = &menu->servers;
    Rect footer = menu_footer(&area);
    form_list(form, area, 44, (int)model->server_count, list);
    for (int i = list->first; i < list->first + list->shown; i++)
        draw_server(form->canvas, list_row(list, i), &model->servers[i]);
    if (model->server_count == 0) {
        Rect middle = rect_inset(area, PADDING, area.height / 2 - 26);
        canvas_text(form->canvas, rect_cut_top(&middle, 26),
                    style_centred(style_bold(TEXT_BODY, COLOUR_TEXT)), "Looking for servers\u2026");
        canvas_text(form->canvas, middle, style_centred(NOTE_STYLE),
                    "A game shows here when its host lets others in.");
    }
    if (!form_button(form, rect_cut_right(&footer, BUTTON_WIDTH),
                     model->server_count ? BUTTON_PRIMARY : BUTTON_DISABLED, "Join"))
        return;
    const UiServer *server = &model->servers[list->selected];
    if (server->has_password && !server->is_other_version) {
        menu->locked_server = server;
        return;
    }
    UiRequest request = {.kind = UI_JOIN};
    text_copy_trimmed(request.address, sizeof request.address, server->address);
    menu_finish(menu, &request);
}
