// The menu's page for the game that is being played: its facts, and what its host or an admin can
// change without anyone leaving.

#include <GLFW/glfw3.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/ui/menu/pages.h"

#define ACTION_WIDTH 104.0f

typedef struct {
    uint32_t ids[MAX_PLAYERS];
    int count;
} Others;

static Others other_players(const UiModel *model) {
    Others others = {0};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++)
        if (id != model->player && model->roster->players[id].name.text[0])
            others.ids[others.count++] = id;
    return others;
}

static bool is_admin(const UiModel *model) {
    return model->roster->players[model->player].is_admin;
}

static bool may_change_world(const UiModel *model) {
    return is_admin(model) && !(model->lab && model->lab->facts.status.is_recording);
}

/// An admin's command, as it would be typed in the chat.
__attribute__((format(printf, 1, 2))) static UiRequest command(const char *format, ...) {
    UiRequest request = {.kind = UI_SAY};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request.line.text, sizeof request.line.text, format, arguments);
    va_end(arguments);
    return request;
}

/// Cuts a button's room off the right of a row.
static Rect cut_action(Rect *row) {
    Rect action = rect_cut_right(row, ACTION_WIDTH);
    rect_cut_right(row, GAP);
    return action;
}

// ---- The world and its players ----

static void run_scene(MenuPage *page, const UiModel *model, Rect row) {
    const char *scene = model->roster->scene_name.text;
    if (may_change_world(model)) {
        Rect change = cut_action(&row);
        if (form_button(&page->form, cut_action(&row), BUTTON_PLAIN, "Restart"))
            page_finish(page, command("/reset"));
        if (form_button(&page->form, change, BUTTON_PLAIN, "Change\u2026"))
            page_open_subpage(page, SUBPAGE_SCENE);
    }
    page_draw_fact(page, row, scene);
}

// Buttons, since an arrow key that passed over a choice would restart the game.
static void run_mode(MenuPage *page, const UiModel *model, Rect row) {
    Mode current = model->roster->round.mode;
    if (!may_change_world(model)) {
        page_draw_fact(page, row, mode_title(current));
        return;
    }
    float width = (row.width - (MODE_COUNT - 1) * GAP) / MODE_COUNT;
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        ButtonKind kind = mode == current ? BUTTON_CURRENT : BUTTON_PLAIN;
        if (form_button(&page->form, rect_cut_left(&row, width), kind, mode_title(mode))
            && mode != current)
            page_finish(page, command("/mode %s", mode_name(mode)));
        rect_cut_left(&row, GAP);
    }
}

static void run_players(MenuPage *page, const UiModel *model, Rect row) {
    const RosterPlayer *players = model->roster->players;
    Others others = other_players(model);
    if (is_admin(model)
        && form_button(&page->form, cut_action(&row), others.count ? BUTTON_PLAIN : BUTTON_DISABLED,
                       "Kick\u2026"))
        page_open_subpage(page, SUBPAGE_KICK);
    const char *own = players[model->player].name.text;
    if (others.count > 1)
        canvas_print(page->form.canvas, row, BODY_STYLE, "%s (you) and %d others", own,
                     others.count);
    else if (others.count == 1)
        canvas_print(page->form.canvas, row, BODY_STYLE, "%s (you) and %s", own,
                     players[others.ids[0]].name.text);
    else
        canvas_print(page->form.canvas, row, BODY_STYLE, "%s (you)", own);
}

void page_kick(MenuPage *page, GameForm *game, const UiModel *model, Rect area) {
    Form *form = &page->form;
    List *list = &game->players;
    Rect footer = page_footer(&area);
    Others others = other_players(model);
    if (others.count == 0) {
        page_open_subpage(page, SUBPAGE_NONE);
        return;
    }
    for (int i = 0; i < others.count; i++)
        if (others.ids[i] == game->chosen_player) list->selected = i;
    form_list(form, area, 32, others.count, list);
    game->chosen_player = others.ids[list->selected];
    for (int i = list->first; i < list->first + list->shown; i++) {
        const RosterPlayer *player = &model->roster->players[others.ids[i]];
        Rect row = rect_inset(list_row(list, i), 10, 0);
        if (player->is_admin)
            canvas_text(form->canvas, rect_cut_right(&row, 60), style_right(NOTE_STYLE), "Admin");
        canvas_text(form->canvas, row, style_bold(TEXT_BODY, theme_player_colour(others.ids[i])),
                    player->name.text);
    }
    if (page_run_footer(page, footer, true, "Kick",
                        "They can join again. /ban in the chat keeps them out.")) {
        array_push(page->requests, command("/kick #%u", game->chosen_player));
        page_open_subpage(page, SUBPAGE_NONE);
        form->is_idle = true;  // so that a second Enter does not restart the game
    }
}

// ---- Who may join ----

Line access_summary(const UiAccess *access) {
    if (!access->is_open) return line_from("Private: only this computer can join.");
    const char *who = access->has_password ? "Friends with the password" : "Anyone";
    Line line;
    if (access->address[0])
        snprintf(line.text, sizeof line.text, "%s can join at %s", who, access->address);
    else
        snprintf(line.text, sizeof line.text, "%s can join, once you are on a network.", who);
    return line;
}

/// With the password that was typed, which leaves the screen.
static void send_access(MenuPage *page, GameForm *game, UiRequestKind kind) {
    UiRequest request = {.kind = kind};
    memcpy(request.password, game->new_password.text, UI_PASSWORD_BYTES);
    field_clear(&game->new_password);
    array_push(page->requests, request);
}

static void run_password(MenuPage *page, GameForm *game, const UiAccess *access, Rect row) {
    Form *form = &page->form;
    Rect action = cut_action(&row);
    form_field(form, row, &game->new_password,
               access->has_password ? "One is set. Type here to change it." : "None");
    bool is_typed = game->new_password.text[0] != '\0', removes = !is_typed && access->has_password;
    bool is_entered =
        is_typed && form_has_focus(form) && event_take_key(form->event, GLFW_KEY_ENTER);
    if (form_button(form, action, is_typed || removes ? BUTTON_PLAIN : BUTTON_DISABLED,
                    removes ? "Remove" : "Set")
        || is_entered)
        send_access(page, game, UI_PASSWORD);
}

// The switch shows what the server reports, so it moves only once the server has.
static void run_access(MenuPage *page, GameForm *game, const UiAccess *access, Rect *area) {
    Form *form = &page->form;
    if (page->flags.is_bound_to_loopback) {
        page_explain_bind(page, page_fact_row(page, area, "Let others in"));
        return;
    }
    run_password(page, game, access, page_fact_row(page, area, "Password"));
    Rect row = form_row(form, area, FACT_LABEL_WIDTH, "Let others in");
    if (form_switch(form, rect_cut_left(&row, 104), &(bool){access->is_open})) {
        if (access->is_open)
            array_push(page->requests, (UiRequest){.kind = UI_CLOSE});
        else
            send_access(page, game, UI_OPEN);
    }
    rect_cut_left(area, FACT_LABEL_WIDTH + GAP);
    canvas_paragraph(form->canvas, *area,
                     style_plain(TEXT_BODY, access->is_open ? COLOUR_ACCENT : COLOUR_DIM),
                     access_summary(access).text);
}

// ---- The page ----

void page_game(MenuPage *page, GameForm *game, const UiModel *model, Rect area) {
    Canvas *canvas = page->form.canvas;
    const ClientRoster *roster = model->roster;
    canvas_text(canvas, rect_cut_bottom(&area, 24), FAINT_STYLE,
                "The arrow keys move, Enter chooses, and Esc goes back.");
    if (model->connection != UI_PLAYING || !roster) {
        bool is_offline = model->connection == UI_OFFLINE;
        canvas_text(canvas, rect_cut_top(&area, 36), HEADING_STYLE,
                    is_offline ? "Not in a game" : "Rejoining\u2026");
        canvas_text(canvas, rect_cut_top(&area, 24), DIM_STYLE,
                    is_offline ? "Host one, or join a friend's." : "The server is not answering.");
        return;
    }
    const char *server = roster->server_name.text;
    canvas_text(canvas, rect_cut_top(&area, 36), HEADING_STYLE,
                model->address && *server ? server : "This game");
    canvas_text(canvas, rect_cut_top(&area, 24), DIM_STYLE, mode_summary(roster->round.mode));
    rect_cut_top(&area, 16);

    run_scene(page, model, page_fact_row(page, &area, "Scene"));
    run_mode(page, model, page_fact_row(page, &area, "Mode"));
    run_players(page, model, page_fact_row(page, &area, "Players"));
    if (model->address)
        page_draw_fact(page, page_fact_row(page, &area, "Server"), model->address);
    else
        run_access(page, game, &model->access, &area);
}
