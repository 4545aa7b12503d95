#include "client/ui/hud/chat.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

#define CHAT_WIDTH 380.0f
#define NAME_WIDTH 130.0f
#define ROSTER_TIME SECOND  // after joining, in which new names are of those who were here first

void chat_add(Chat *chat, const ChatLine *line) {
    chat->entries[chat->total++ % CHAT_HISTORY] = (ChatEntry){.said = *line};
    if (chat->scrolled > 0 && chat->scrolled < CHAT_HISTORY - 1) chat->scrolled++;
}

void chat_add_notice(Chat *chat, const char *text) {
    chat_add(chat, &(ChatLine){.is_notice = true, .line = line_from(text)});
}

static void note_change(Chat *chat, const char *was, const char *is) {
    char text[MAX_LINE_BYTES];
    if (!*was)
        snprintf(text, sizeof text, "%s joined", is);
    else if (!*is)
        snprintf(text, sizeof text, "%s left", was);
    else
        snprintf(text, sizeof text, "%s is now %s", was, is);
    chat_add_notice(chat, text);
}

void chat_observe(Chat *chat, const UiModel *model) {
    const ClientRoster *roster = model->roster;
    bool was_in_game = chat->is_in_game;
    chat->is_in_game =
        model->connection == UI_PLAYING && roster && roster->players[model->player].name.text[0];
    if (!chat->is_in_game) return;
    if (!was_in_game) chat->entered_at = model->now;
    for (size_t i = 0; i < MAX_PLAYERS; i++) {
        const Name *name = &roster->players[i].name;
        if (strcmp(name->text, chat->names[i].text) == 0) continue;
        if (model->now - chat->entered_at >= ROSTER_TIME)
            note_change(chat, chat->names[i].text, name->text);
        chat->names[i] = *name;
    }
}

// ---- Typing ----

void chat_open(Chat *chat) {
    chat->is_open = true;
    chat->scrolled = 0;
    chat->field = field_with("", MAX_LINE_BYTES);
}

static size_t kept(const Chat *chat) {
    return chat->total < CHAT_HISTORY ? chat->total : CHAT_HISTORY;
}

static void scroll(Chat *chat, int lines) {
    int to = (int)chat->scrolled + lines, oldest = (int)kept(chat) - 1;
    if (to > oldest) to = oldest;
    chat->scrolled = to > 0 ? (size_t)to : 0;
}

bool chat_on_event(Chat *chat, Event *event, Line *line) {
    if (event->kind == EVENT_TEXT) field_insert(&chat->field, event->text);
    if (event->kind == EVENT_WHEEL) scroll(chat, event->steps);
    if (event->kind == EVENT_KEY) field_on_key(&chat->field, event->key, event->modifiers);
    if (event_take_key(event, GLFW_KEY_PAGE_UP)) scroll(chat, 5);
    if (event_take_key(event, GLFW_KEY_PAGE_DOWN)) scroll(chat, -5);
    if (event_take_key(event, GLFW_KEY_ESCAPE)) chat->is_open = false;
    if (!event_take_key(event, GLFW_KEY_ENTER)) return false;
    chat->is_open = false;
    *line = line_from(chat->field.text);
    return line->text[0] != '\0';
}

// ---- Drawing ----

/// Cuts its room off the bottom of `area`. Returns false when there is not enough.
static bool draw_entry(Canvas *canvas, Rect *area, const ChatLine *said) {
    const float inset = 9, size = TEXT_BODY - 1;
    TextStyle name = style_bold(size, theme_player_colour(said->player));
    TextStyle body = style_plain(size, said->is_notice ? COLOUR_DIM : COLOUR_TEXT);
    float indent = 0;
    if (!said->is_notice)
        indent = float_min(canvas_text_width(canvas, name, said->name.text), NAME_WIDTH) + GAP;
    float room = area->width - 2 * inset - indent;
    float height = canvas_paragraph_height(canvas, room, body, said->line.text) + 6;
    if (height > area->height) return false;

    Rect rect = rect_cut_bottom(area, height);
    rect_cut_bottom(area, 3);
    rect.width -= float_max(room - canvas_text_width(canvas, body, said->line.text), 0);
    canvas_fill(canvas, rect, CONTROL_RADIUS, COLOUR_GLASS);
    rect = rect_inset(rect, inset, 3);
    Rect speaker = rect_cut_left(&rect, indent);
    speaker.width -= GAP;
    if (!said->is_notice)
        canvas_paragraph(canvas, rect_cut_top(&speaker, 1), name, said->name.text);
    canvas_paragraph(canvas, rect, body, said->line.text);
    return true;
}

static void draw_entry_field(Chat *chat, Canvas *canvas, Rect rect) {
    canvas_fill(canvas, rect, CONTROL_RADIUS, COLOUR_PANEL);
    canvas_outline(canvas, rect, CONTROL_RADIUS, 2, COLOUR_ACCENT);
    rect = rect_inset(rect, 10, 0);
    size_t left = chat->field.limit - strlen(chat->field.text);
    if (left < 40)
        canvas_print(canvas, rect_cut_right(&rect, 52),
                     style_right(style_plain(12, left < 4 ? COLOUR_BAD : COLOUR_DIM)), "%zu left",
                     left);
    field_draw(&chat->field, canvas, rect, "Say something. Enter sends; Esc cancels.", true);
}

void chat_draw(Chat *chat, Nanoseconds now, Canvas *canvas, float left, float floor) {
    float height = chat->is_open ? floor - float_max(132, 0.3f * canvas->height) : 190;
    Rect area = {left, floor - height, CHAT_WIDTH, height};
    if (chat->is_open) {
        draw_entry_field(chat, canvas, rect_cut_bottom(&area, CONTROL_HEIGHT));
        rect_cut_bottom(&area, 6);
    }
    bool has_room = true;
    for (size_t back = chat->is_open ? chat->scrolled : 0; back < kept(chat); back++) {
        ChatEntry *entry = &chat->entries[(chat->total - 1 - back) % CHAT_HISTORY];
        if (!entry->is_dated) entry->shown_at = now;
        entry->is_dated = true;
        float to_go = CHAT_SHOWN_SECONDS - (float)time_to_seconds(now - entry->shown_at);
        canvas->opacity = chat->is_open ? 1 : to_go;
        if (has_room && canvas->opacity > 0) has_room = draw_entry(canvas, &area, &entry->said);
    }
    canvas->opacity = 1;
}
