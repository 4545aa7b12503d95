#include "client/ui/widgets/text_field.h"

#include <GLFW/glfw3.h>
#include <assert.h>
#include <string.h>

#include "client/ui/text/layout.h"
#include "client/ui/widgets/theme.h"
#include "common/base/text.h"
#include "common/base/utf8.h"

#define BULLET "\u2022"

TextField field_with(const char *text, size_t limit) {
    assert(limit <= FIELD_MAX_BYTES);
    TextField field = {.limit = limit};
    field_insert(&field, text);
    return field;
}

// ---- Editing ----

static void erase_to(TextField *field, size_t other) {
    size_t from = other < field->cursor ? other : field->cursor;
    size_t to = other < field->cursor ? field->cursor : other;
    memmove(field->text + from, field->text + to, strlen(field->text + to) + 1);
    field->cursor = from;
}

void field_clear(TextField *field) {
    *field = (TextField){.limit = field->limit, .is_secret = field->is_secret};
}

void field_insert(TextField *field, const char *text) {
    if (field->is_selected && *text) field_clear(field);
    size_t end = strlen(text);
    while (end > 0 && strchr("\r\n", text[end - 1])) end--;
    for (size_t at = 0; at < end;) {
        uint32_t code = utf8_next(text, &at);
        if (code == '\r') continue;
        Utf8 character = utf8_encode(code == '\n' || code == '\t' ? ' ' : code);
        text_make_safe(character.text);
        size_t size = strlen(character.text), length = strlen(field->text);
        if (length + size > field->limit) return;
        char *place = field->text + field->cursor;
        memmove(place + size, place, length - field->cursor + 1);
        memcpy(place, character.text, size);
        field->cursor += size;
    }
}

static size_t step_left(const TextField *field, bool by_word) {
    size_t at = field->cursor;
    if (!by_word) return utf8_previous(field->text, at);
    while (at > 0 && field->text[at - 1] == ' ') at--;
    while (at > 0 && field->text[at - 1] != ' ') at--;
    return at;
}

static size_t step_right(const TextField *field, bool by_word) {
    size_t at = field->cursor;
    if (by_word) {
        at += strspn(field->text + at, " ");
        return at + strcspn(field->text + at, " ");
    }
    if (field->text[at]) utf8_next(field->text, &at);
    return at;
}

bool field_on_key(TextField *field, int key, int modifiers) {
    // AltGr reaches some programs as Ctrl and Alt, and is for typing.
    bool has_control = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) == GLFW_MOD_CONTROL;
    bool is_erasing = key == GLFW_KEY_BACKSPACE || key == GLFW_KEY_DELETE;
    if (has_control && key == GLFW_KEY_A) {
        field->is_selected = true;
        return true;
    }
    if ((has_control && key == GLFW_KEY_U) || (is_erasing && field->is_selected)) {
        field_clear(field);
        return true;
    }
    switch (key) {
    case GLFW_KEY_BACKSPACE: erase_to(field, step_left(field, has_control)); break;
    case GLFW_KEY_DELETE: erase_to(field, step_right(field, has_control)); break;
    case GLFW_KEY_LEFT: field->cursor = step_left(field, has_control); break;
    case GLFW_KEY_RIGHT: field->cursor = step_right(field, has_control); break;
    case GLFW_KEY_HOME: field->cursor = 0; break;
    case GLFW_KEY_END: field->cursor = strlen(field->text); break;
    default: return false;
    }
    field->is_selected = false;
    return true;
}

// ---- Drawing ----

/// The text as it is drawn, and where each of its characters begins.
typedef struct {
    char text[FIELD_MAX_BYTES * (sizeof BULLET - 1) + 1];
    size_t count, cursor;                 // characters
    size_t offsets[FIELD_MAX_BYTES + 1];  // in `text`
    size_t sources[FIELD_MAX_BYTES + 1];  // in the field's text
    float edges[FIELD_MAX_BYTES + 1];     // units
} FieldLayout;

static void show(const TextField *field, const Canvas *canvas, FieldLayout *shown) {
    *shown = (FieldLayout){0};
    Pen pen = {
        .fonts = canvas->fonts, .font = canvas_font(canvas, BODY_STYLE), .text = shown->text};
    for (size_t at = 0; field->text[at];) {
        Utf8 character = utf8_encode(utf8_next(field->text, &at));
        char *end = stpcpy(shown->text + pen.length, field->is_secret ? BULLET : character.text);
        pen.length = (size_t)(end - shown->text);
        pen_step(&pen);
        size_t i = ++shown->count;
        shown->offsets[i] = pen.length;
        shown->sources[i] = at;
        shown->edges[i] = pen.width / canvas->scale;
        if (at <= field->cursor) shown->cursor = i;
    }
}

static void scroll(TextField *field, const FieldLayout *shown, float width) {
    const float *edges = shown->edges;
    size_t first = field->first < shown->cursor ? field->first : shown->cursor;
    while (first < shown->cursor && edges[shown->cursor] - edges[first] > width) first++;
    while (first > 0 && edges[shown->count] - edges[first - 1] <= width) first--;
    field->first = first;
}

void field_click(TextField *field, const Canvas *canvas, Rect rect, float x) {
    FieldLayout shown;
    show(field, canvas, &shown);
    scroll(field, &shown, rect.width);
    x += shown.edges[field->first] - rect.x;
    size_t i = 0;
    while (i < shown.count && x > (shown.edges[i] + shown.edges[i + 1]) / 2) i++;
    field->cursor = shown.sources[i];
    field->is_selected = false;
}

void field_draw(TextField *field, Canvas *canvas, Rect rect, const char *hint, bool has_focus) {
    FieldLayout shown;
    show(field, canvas, &shown);
    scroll(field, &shown, rect.width);
    float start = shown.edges[field->first];
    size_t last = shown.count;
    while (last > field->first && shown.edges[last] - start > rect.width) last--;
    shown.text[shown.offsets[last]] = '\0';

    Rect band = rect_inset(rect, 0, (rect.height - 20) / 2);
    band.width = shown.edges[last] - start;
    if (has_focus && field->is_selected)
        canvas_fill(canvas, band, 2, colour_with_opacity(COLOUR_ACCENT, 80));
    if (shown.count == 0)
        canvas_text(canvas, rect_inset(rect, 3, 0), style_plain(TEXT_BODY, COLOUR_FAINT), hint);
    rect.width += GAP;  // it fits already, but for the kerning at its start
    canvas_text(canvas, rect, BODY_STYLE, shown.text + shown.offsets[field->first]);

    Rect caret = {rect.x + shown.edges[shown.cursor] - start, band.y, 1.5f, band.height};
    if (has_focus) canvas_fill(canvas, caret, 0, COLOUR_ACCENT);
}
