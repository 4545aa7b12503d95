#include "client/ui/widgets/form.h"

#include <GLFW/glfw3.h>
#include <assert.h>
#include <math.h>

#include "client/ui/widgets/theme.h"

static bool event_take(Event *event, EventKind kind) {
    if (event->kind != kind) return false;
    event->kind = EVENT_NONE;
    return true;
}

bool event_take_key(Event *event, int key) {
    int pressed = event->key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : event->key;
    return pressed == key && event_take(event, EVENT_KEY);
}

// ---- The focus ----

void form_begin(Form *form, Canvas *canvas, Event *event) {
    form->canvas = canvas;
    form->event = event;
    form->count = 0;
}

bool form_has_focus(const Form *form) {
    return !form->is_idle && form->focus == form->count - 1;
}

/// How far the arrow `key` would take the focus; INFINITY for a control that lies another way.
static float distance_towards(Rect from, Rect to, int key) {
    float right = to.x - from.x - from.width, left = from.x - to.x - to.width;
    float down = to.y - from.y - from.height, up = from.y - to.y - to.height;
    float across = float_max(float_max(left, right), 0), along;
    switch (key) {
    case GLFW_KEY_UP: along = up; break;
    case GLFW_KEY_DOWN: along = down; break;
    case GLFW_KEY_LEFT: return left >= 0 && up < 0 && down < 0 ? left : INFINITY;
    case GLFW_KEY_RIGHT: return right >= 0 && up < 0 && down < 0 ? right : INFINITY;
    default: return INFINITY;
    }
    return along >= 0 ? along + across / 4 : INFINITY;
}

void form_end(Form *form) {
    Event *event = form->event;
    if (form->focus >= form->count) form->focus = 0;
    if (form->is_idle || form->count == 0 || event->kind != EVENT_KEY) return;
    if (event_take_key(event, GLFW_KEY_TAB)) {
        int step = event->modifiers & GLFW_MOD_SHIFT ? form->count - 1 : 1;
        form->focus = (form->focus + step) % form->count;
        return;
    }
    Rect from = form->rects[form->focus];
    float nearest = INFINITY;
    for (int i = 0; i < form->count; i++) {
        float distance = distance_towards(from, form->rects[i], event->key);
        if (distance >= nearest) continue;
        nearest = distance;
        form->focus = i;
        event->kind = EVENT_NONE;
    }
}

static bool is_hovered(const Form *form, Rect rect) {
    return rect_holds(rect, form->event->x, form->event->y);
}

/// Returns true when it is clicked.
static bool add_control(Form *form, Rect rect) {
    assert(form->count < FORM_MAX_CONTROLS);
    form->rects[form->count++] = rect;
    if (!is_hovered(form, rect) || !event_take(form->event, EVENT_PRESS)) return false;
    form->focus = form->count - 1;
    form->is_idle = false;
    return true;
}

static bool take_key(Form *form, int key) {
    return form_has_focus(form) && event_take_key(form->event, key);
}

static int take_step(Form *form) {
    if (take_key(form, GLFW_KEY_LEFT)) return -1;
    return take_key(form, GLFW_KEY_RIGHT) ? 1 : 0;
}

static void draw_focus(Form *form, Rect rect) {
    if (!form_has_focus(form)) return;
    canvas_outline(form->canvas, rect_inset(rect, -3, -3), CONTROL_RADIUS + 3, 2, COLOUR_TEXT);
}

static int clamp(int value, int low, int high) {
    if (value > high) value = high;
    return value < low ? low : value;
}

// ---- Controls ----

Rect form_row(Form *form, Rect *area, float label_width, const char *label) {
    Rect row = rect_cut_top(area, CONTROL_HEIGHT);
    rect_cut_top(area, GAP);
    canvas_text(form->canvas, rect_cut_left(&row, label_width), DIM_STYLE, label);
    return row;
}

bool form_button(Form *form, Rect rect, ButtonKind kind, const char *label) {
    bool is_pressed = add_control(form, rect) || take_key(form, GLFW_KEY_ENTER)
                      || take_key(form, GLFW_KEY_SPACE)
                      || (kind == BUTTON_PRIMARY && !form->is_idle
                          && event_take_key(form->event, GLFW_KEY_ENTER));

    bool is_lit = is_hovered(form, rect);
    Colour fill = is_lit && kind == BUTTON_PLAIN ? COLOUR_LINE : COLOUR_CONTROL;
    float size = rect.height < CONTROL_HEIGHT - 1 ? TEXT_SMALL : TEXT_BODY;
    TextStyle style = style_plain(size, kind == BUTTON_DISABLED ? COLOUR_FAINT : COLOUR_TEXT);
    if (kind == BUTTON_PRIMARY) {
        fill = is_lit ? (Colour){255, 203, 112, 255} : COLOUR_ACCENT;
        style = style_bold(size, COLOUR_ON_ACCENT);
    }
    if (kind == BUTTON_CURRENT) {
        fill = colour_with_opacity(COLOUR_ACCENT, 44);
        style = style_bold(size, COLOUR_ACCENT);
    }
    canvas_fill(form->canvas, rect, CONTROL_RADIUS, fill);
    float needed = canvas_text_width(form->canvas, style, label) + GAP;
    if (needed > rect.width) style.size *= float_max(rect.width / needed, 0.75f);
    canvas_text(form->canvas, rect_inset(rect, 2, 0), style_centred(style), label);
    draw_focus(form, rect);
    return is_pressed && kind != BUTTON_DISABLED;
}

bool form_switch(Form *form, Rect rect, bool *value) {
    bool is_changed = add_control(form, rect) || take_key(form, GLFW_KEY_ENTER)
                      || take_key(form, GLFW_KEY_SPACE)
                      || take_key(form, *value ? GLFW_KEY_LEFT : GLFW_KEY_RIGHT);
    if (is_changed) *value = !*value;

    Rect rest = rect_inset(rect, GAP, 0);
    Rect track = rect_inset(rect_cut_left(&rest, 42), 0, (rect.height - 22) / 2);
    if (is_hovered(form, rect)) canvas_fill(form->canvas, rect, CONTROL_RADIUS, COLOUR_CONTROL);
    canvas_fill(form->canvas, track, 11, *value ? COLOUR_ACCENT : COLOUR_LINE);
    canvas_fill(form->canvas, (Rect){track.x + (*value ? 23.0f : 3.0f), track.y + 3, 16, 16}, 8,
                *value ? COLOUR_ON_ACCENT : COLOUR_DIM);
    canvas_text(form->canvas, rect_inset(rest, 10, 0), BODY_STYLE, *value ? "On" : "Off");
    draw_focus(form, rect);
    return is_changed;
}

bool form_choice(Form *form, Rect rect, const char *const *labels, int count, int *value) {
    int before = *value;
    float width = rect.width / (float)count;
    if (add_control(form, rect)) *value = (int)((form->event->x - rect.x) / width);
    *value = clamp(*value + take_step(form), 0, count - 1);
    if (take_key(form, GLFW_KEY_SPACE)) *value = (*value + 1) % count;

    canvas_fill(form->canvas, rect, CONTROL_RADIUS, COLOUR_WELL);
    for (int i = 0; i < count; i++) {
        Rect part = rect_inset((Rect){rect.x + (float)i * width, rect.y, width, rect.height}, 3, 3);
        TextStyle style = style_plain(TEXT_BODY, is_hovered(form, part) ? COLOUR_TEXT : COLOUR_DIM);
        if (i == *value) {
            canvas_fill(form->canvas, part, 5, colour_with_opacity(COLOUR_ACCENT, 44));
            style = style_bold(TEXT_BODY, COLOUR_ACCENT);
        }
        canvas_text(form->canvas, part, style_centred(style), labels[i]);
    }
    draw_focus(form, rect);
    return *value != before;
}

static float range_fraction(const Range *range, float value) {
    return range->is_geometric ? logf(value / range->low) / logf(range->high / range->low)
                               : (value - range->low) / (range->high - range->low);
}

static float range_value(const Range *range, float fraction) {
    return range->is_geometric ? range->low * powf(range->high / range->low, fraction)
                               : range->low + fraction * (range->high - range->low);
}

static float range_snap(const Range *range, float value) {
    return float_clamp(roundf(value / range->step) * range->step, range->low, range->high);
}

bool form_slider(Form *form, Rect rect, const Range *range, float *value) {
    float before = *value;
    Rect track = rect_inset(rect, GAP, 0), figure = rect_cut_right(&track, 52);
    track = rect_inset(track, 8, (rect.height - 5) / 2);

    bool is_grabbed = add_control(form, rect) && form->event->x < figure.x;
    if (is_grabbed) form->is_dragging = true;
    if (is_grabbed
        || (form->is_dragging && form_has_focus(form) && event_take(form->event, EVENT_DRAG))) {
        float fraction = float_clamp((form->event->x - track.x) / track.width, 0, 1);
        *value = range_snap(range, range_value(range, fraction));
    }
    int step = take_step(form);
    if (step) *value = range_snap(range, *value + (float)step * range->step);
    if (take_key(form, GLFW_KEY_HOME)) *value = range->low;
    if (take_key(form, GLFW_KEY_END)) *value = range->high;

    float fraction = float_clamp(range_fraction(range, *value), 0, 1);
    if (is_hovered(form, rect)) canvas_fill(form->canvas, rect, CONTROL_RADIUS, COLOUR_CONTROL);
    theme_bar(form->canvas, track, fraction, COLOUR_ACCENT);
    canvas_disc(form->canvas, track.x + fraction * track.width, track.y + track.height / 2, 8,
                COLOUR_TEXT);
    TextStyle style = style_right(BODY_STYLE);
    if (*value < 0 && range->below_zero)
        canvas_text(form->canvas, figure, style, range->below_zero);
    else
        canvas_print(form->canvas, figure, style, "%.*f%s", range->decimals,
                     (double)(*value * range->shown_times), range->unit);
    draw_focus(form, rect);
    return *value != before;
}

bool form_field(Form *form, Rect rect, TextField *field, const char *hint) {
    Event *event = form->event;
    Rect inside = rect_inset(rect, 10, 0);
    if (add_control(form, rect)) field_click(field, form->canvas, inside, event->x);
    bool is_edited = false;
    if (form_has_focus(form) && event_take(event, EVENT_TEXT)) {
        field_insert(field, event->text);
        is_edited = true;
    } else if (form_has_focus(form) && event->kind == EVENT_KEY) {
        is_edited =
            field_on_key(field, event->key, event->modifiers) && event_take(event, EVENT_KEY);
    }
    canvas_fill(form->canvas, rect, CONTROL_RADIUS, COLOUR_WELL);
    canvas_outline(form->canvas, rect, CONTROL_RADIUS, 1, COLOUR_LINE);
    field_draw(field, form->canvas, inside, hint, form_has_focus(form));
    draw_focus(form, rect);
    return is_edited;
}

// ---- Lists ----

Rect list_row(const List *list, int index) {
    Rect row = list->first_row;
    row.y += (float)(index - list->first) * row.height;
    return row;
}

static void move_in_list(Form *form, List *list) {
    int to = list->selected, last = list->count - 1;
    if (to > 0 && take_key(form, GLFW_KEY_UP)) to--;
    if (to < last && take_key(form, GLFW_KEY_DOWN)) to++;
    if (take_key(form, GLFW_KEY_PAGE_UP)) to -= list->shown;
    if (take_key(form, GLFW_KEY_PAGE_DOWN)) to += list->shown;
    if (take_key(form, GLFW_KEY_HOME)) to = 0;
    if (take_key(form, GLFW_KEY_END)) to = last;
    to = clamp(to, 0, last);
    if (to != list->selected) list->first = clamp(list->first, to - list->shown + 1, to);
    list->selected = to;
}

void form_list(Form *form, Rect rect, float row_height, int count, List *list) {
    Rect inside = rect_inset(rect, 4, 4);
    list->count = count;
    list->shown = clamp((int)(inside.height / row_height), 0, count);
    Rect rail = rect_cut_right(&inside, list->shown < count ? GAP : 0);
    list->first_row = (Rect){inside.x, inside.y, inside.width, row_height};

    bool is_clicked = add_control(form, rect);
    move_in_list(form, list);
    if (is_hovered(form, rect) && event_take(form->event, EVENT_WHEEL))
        list->first -= form->event->steps;
    list->first = clamp(list->first, 0, count - list->shown);

    canvas_fill(form->canvas, rect, CONTROL_RADIUS, COLOUR_WELL);
    for (int i = list->first; i < list->first + list->shown; i++) {
        Rect row = list_row(list, i);
        if (is_clicked && is_hovered(form, row)) list->selected = i;
        if (i == list->selected)
            canvas_fill(form->canvas, row, 5, colour_with_opacity(COLOUR_ACCENT, 44));
        else if (is_hovered(form, row))
            canvas_fill(form->canvas, row, 5, COLOUR_CONTROL);
    }
    if (list->shown < count) {
        float each = rail.height / (float)count;
        Rect thumb = {rail.x + 4, rail.y + each * (float)list->first, 4, each * (float)list->shown};
        canvas_fill(form->canvas, thumb, 2, COLOUR_FAINT);
    }
    draw_focus(form, rect);
}
