#include "client/ui/menu.h"

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/theme.h"

#define MENU_WIDTH 832.0f
#define MENU_HEIGHT 460.0f
#define COLUMN_WIDTH 196.0f
#define ITEM_HEIGHT 38.0f

static const struct {
    const char *label, *title;
    void (*page)(Menu *, const UiModel *, Rect);
    const char *word;
} ITEMS[ITEM_COUNT] = {
    [ITEM_RESUME] = {"Resume", NULL, page_game, NULL},
    [ITEM_HOST] = {"Host a game", "Host a game", page_host, "Host"},
    [ITEM_JOIN] = {"Join by address", "Join by address", page_join, "Join"},
    [ITEM_LAN] = {"LAN servers", "Servers on your network", page_lan, "LAN"},
    [ITEM_LESSONS] = {"Lessons", "Lessons in physics", page_lessons, "Lessons"},
    [ITEM_SETTINGS] = {"Settings", "Settings", page_settings, "Settings"},
    [ITEM_KEYS] = {"Keys", "Keys", page_keys, "Keys"},
    [ITEM_LEAVE] = {"Leave the game", NULL, page_game, NULL},
    [ITEM_QUIT] = {"Quit", NULL, page_game, NULL},
};

void menu_init(Menu *menu, UiRequests *requests) {
    *menu = (Menu){.requests = requests,
                   .form.is_idle = true,
                   .host_password = {.limit = UI_PASSWORD_BYTES, .is_secret = true},
                   .join_password = {.limit = UI_PASSWORD_BYTES, .is_secret = true},
                   .address = {.limit = UI_ADDRESS_BYTES},
                   .name = {.limit = MAX_NAME_BYTES},
                   .settings = settings_default(),
                   .displaced = ACTION_COUNT};
}

static void choose(Menu *menu, MenuItem item) {
    menu->item = item;
    menu->form.focus = 0;
    menu->form.is_idle = true;
    menu->is_naming = menu->is_binding = false;
    menu->displaced = ACTION_COUNT;
    if (item == ITEM_JOIN && !menu->address.text[0])
        field_insert(&menu->address, menu->settings.last_address);
    menu->address.is_selected = true;
}

void menu_open(Menu *menu, MenuItem item) {
    menu->is_open = true;
    choose(menu, item);
}

const char *menu_place(const Menu *menu) {
    return menu->form.is_idle ? "Menu" : ITEMS[menu->item].word;
}

void menu_follow_settings(Menu *menu, const Settings *settings) {
    if (menu->has_unsent_settings && !menu->is_naming) return;
    Name typed = menu->settings.name;
    menu->settings = *settings;
    if (menu->has_unsent_settings) menu->settings.name = typed;
    if (!menu->is_naming) menu->name = field_with(settings->name.text, MAX_NAME_BYTES);
}

void menu_send_settings(Menu *menu) {
    if (!menu->has_unsent_settings) return;
    menu->has_unsent_settings = false;
    array_push(menu->requests, (UiRequest){.kind = UI_SETTINGS, .settings = menu->settings});
}

void menu_finish(Menu *menu, const UiRequest *request) {
    menu_send_settings(menu);
    array_push(menu->requests, *request);
    menu->has_just_finished = true;
    menu->is_open = false;
}

Rect menu_footer(Rect *area) {
    Rect footer = rect_cut_bottom(area, CONTROL_HEIGHT + 2);
    rect_cut_bottom(area, 12);
    return footer;
}

// ---- The column ----

static bool is_offered(MenuItem item, const UiModel *model) {
    return model->link != UI_OFFLINE || (item != ITEM_RESUME && item != ITEM_LEAVE);
}

static void step(Menu *menu, const UiModel *model, unsigned by) {
    MenuItem item = menu->item;
    do item = (item + by) % ITEM_COUNT;
    while (!is_offered(item, model));
    choose(menu, item);
}

static void activate(Menu *menu) {
    switch (menu->item) {
    case ITEM_RESUME: menu->is_open = false; break;
    case ITEM_LEAVE: array_push(menu->requests, (UiRequest){.kind = UI_LEAVE}); break;
    case ITEM_QUIT:
        menu_send_settings(menu);
        array_push(menu->requests, (UiRequest){.kind = UI_QUIT});
        break;
    default: menu->form.is_idle = false;
    }
}

static void take_keys(Menu *menu, const UiModel *model, Event *event) {
    if (!menu->form.is_idle) {
        if (event_take_key(event, GLFW_KEY_ESCAPE) || event_take_key(event, GLFW_KEY_LEFT))
            choose(menu, menu->item);
        return;
    }
    bool has_controls = ITEMS[menu->item].title != NULL;
    bool is_backwards = event->modifiers & GLFW_MOD_SHIFT;
    if (event_take_key(event, GLFW_KEY_UP)) step(menu, model, ITEM_COUNT - 1);
    if (event_take_key(event, GLFW_KEY_DOWN)) step(menu, model, 1);
    if (event_take_key(event, GLFW_KEY_TAB)) step(menu, model, is_backwards ? ITEM_COUNT - 1 : 1);
    if (event_take_key(event, GLFW_KEY_HOME))
        choose(menu, is_offered(ITEM_RESUME, model) ? ITEM_RESUME : ITEM_HOST);
    if (event_take_key(event, GLFW_KEY_END)) choose(menu, ITEM_QUIT);
    if (event_take_key(event, GLFW_KEY_ENTER) || event_take_key(event, GLFW_KEY_SPACE)
        || (has_controls && event_take_key(event, GLFW_KEY_RIGHT)))
        activate(menu);
    if (model->link != UI_OFFLINE && event_take_key(event, GLFW_KEY_ESCAPE)) menu->is_open = false;
}

// Three bricks, the last of them falling.
static void draw_logo(Canvas *canvas, Rect rect) {
    Rect mark = rect_cut_left(&rect, 42);
    float floor = mark.y + mark.height / 2 + 11;
    canvas_line(canvas, mark.x + 3, floor - 3, mark.x + 3, floor - 19, 6, COLOUR_TEXT);
    canvas_line(canvas, mark.x + 12, floor - 3, mark.x + 15, floor - 18.7f, 6, COLOUR_TEXT);
    canvas_line(canvas, mark.x + 21, floor - 3, mark.x + 31, floor - 15.5f, 6, COLOUR_ACCENT);
    canvas_text(canvas, rect, style_bold(TEXT_DISPLAY - 2, COLOUR_TEXT), "Topple");
}

static void run_item(Menu *menu, MenuItem item, Canvas *canvas, Event *event, Rect rect) {
    bool is_hovered = rect_holds(rect, event->x, event->y);
    if (is_hovered && event->kind == EVENT_PRESS) {
        event->kind = EVENT_NONE;
        choose(menu, item);
        activate(menu);
    }
    TextStyle style = style_plain(TEXT_BODY + 1, is_hovered ? COLOUR_TEXT : COLOUR_DIM);
    Colour fill = is_hovered ? COLOUR_CONTROL : (Colour){0};
    if (item == menu->item) {
        style = style_bold(style.size, menu->form.is_idle ? COLOUR_ON_ACCENT : COLOUR_ACCENT);
        fill = colour_with_opacity(COLOUR_ACCENT, menu->form.is_idle ? 255 : 44);
    }
    canvas_fill(canvas, rect_inset(rect, 0, 1), CONTROL_RADIUS, fill);
    canvas_text(canvas, rect_inset(rect, 12, 0), style, ITEMS[item].label);
}

static void run_column(Menu *menu, const UiModel *model, Canvas *canvas, Event *event, Rect area) {
    canvas_fill(canvas, rect_cut_right(&area, 1), 0, COLOUR_CONTROL);
    area = rect_inset(area, 12, 12);
    draw_logo(canvas, rect_inset(rect_cut_top(&area, 52), 12, 0));
    rect_cut_top(&area, 6);
    run_item(menu, ITEM_QUIT, canvas, event, rect_cut_bottom(&area, ITEM_HEIGHT));
    if (is_offered(ITEM_LEAVE, model))
        run_item(menu, ITEM_LEAVE, canvas, event, rect_cut_bottom(&area, ITEM_HEIGHT));
    for (MenuItem item = 0; item < ITEM_LEAVE; item++)
        if (is_offered(item, model))
            run_item(menu, item, canvas, event, rect_cut_top(&area, ITEM_HEIGHT));
}

void menu_run(Menu *menu, const UiModel *model, Canvas *canvas, Event *event) {
    if (!is_offered(menu->item, model)) choose(menu, ITEM_HOST);
    Rect area = canvas_middle(canvas, MENU_WIDTH, MENU_HEIGHT);
    theme_panel(canvas, area);
    run_column(menu, model, canvas, event, rect_cut_left(&area, COLUMN_WIDTH));

    area = rect_inset(area, PADDING, PADDING - 4);
    const char *title = ITEMS[menu->item].title;
    if (title) {
        canvas_text(canvas, rect_cut_top(&area, 36), style_bold(TEXT_HEADING, COLOUR_TEXT), title);
        rect_cut_top(&area, 14);
    }
    form_begin(&menu->form, canvas, event);
    ITEMS[menu->item].page(menu, model, area);
    form_end(&menu->form);
    take_keys(menu, model, event);
    menu->is_naming = menu->item == ITEM_SETTINGS && !menu->form.is_idle && menu->form.focus == 0;
}
