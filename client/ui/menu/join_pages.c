// The menu's pages for joining another's game.

#include <string.h>

#include "client/ui/menu/pages.h"
#include "common/base/text.h"

void page_join(MenuPage *page, JoinForm *join, Rect area) {
    const float label = 112;
    Form *form = &page->form;
    Rect footer = page_footer(&area);
    form_field(form, form_row(form, &area, label, "Address"), &join->address,
               "192.168.1.20 or example.org:" SPELL(DEFAULT_PORT));
    form_field(form, form_row(form, &area, label, "Password"), &join->password,
               "If the server has one");
    rect_cut_left(&area, label);
    canvas_paragraph(
        form->canvas, area, NOTE_STYLE,
        "With no port in the address, Topple uses " SPELL(DEFAULT_PORT) ". Ctrl+V pastes.");

    UiRequest request = {.kind = UI_JOIN};
    text_copy_trimmed(request.address, sizeof request.address, join->address.text);
    if (!page_run_footer(page, footer, request.address[0] != '\0', "Join", "")) return;
    memcpy(request.password, join->password.text, UI_PASSWORD_BYTES);
    field_clear(&join->password);  // so that it is never offered to another server
    page_finish(page, request);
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

    canvas_text(canvas, rect_cut_top(&row, 20), STRONG_STYLE,
                server->name.text[0] ? server->name.text : server->address);
    canvas_print(canvas, row, NOTE_STYLE, "%s  \u00b7  %s  \u00b7  %s", mode_title(server->mode),
                 server->scene.text, server->address);
}

void page_lan(MenuPage *page, JoinForm *join, const UiModel *model, Rect area) {
    Form *form = &page->form;
    List *list = &join->servers;
    Rect footer = page_footer(&area);
    form_list(form, area, 44, (int)model->server_count, list);
    for (int i = list->first; i < list->first + list->shown; i++)
        draw_server(form->canvas, list_row(list, i), &model->servers[i]);
    if (model->server_count == 0) {
        Rect middle = rect_inset(area, PADDING, area.height / 2 - 26);
        canvas_text(form->canvas, rect_cut_top(&middle, 26), style_centred(STRONG_STYLE),
                    "Looking for servers\u2026");
        canvas_text(form->canvas, middle, style_centred(NOTE_STYLE),
                    "A game shows here when its host lets others in.");
    }
    if (!page_run_footer(page, footer, model->server_count > 0, "Join", "")) return;
    const UiServer *server = &model->servers[list->selected];
    if (server->has_password && !server->is_other_version) {
        join->locked_server = server;
        return;
    }
    UiRequest request = {.kind = UI_JOIN};
    text_copy_trimmed(request.address, sizeof request.address, server->address);
    page_finish(page, request);
}
