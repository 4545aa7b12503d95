#include "client/ui/menu.h"

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/theme.h"

#define MENU_WIDTH 832.0f
#define MENU_HEIGHT 460.0f
#define COLUMN_WIDTH 196.0f
#define ITEM_HEIGHT 36.0f
#define DETAIL_HEIGHT 14.0f  // of an item's second line

typedef struct {
    const char *label, *title;
    void (*run)(Menu *, const UiModel *, Rect);
    const char *word;
} MenuPage;

static const MenuPage ITEMS[ITEM_COUNT] = {
    [ITEM_RESUME] = {"Back to play", NULL, page_game, "Game"},
    [ITEM_CONTINUE] = {"Continue", "Your last game", page_continue, "Continue"},
    [ITEM_HOST] = {"Host a game", "Host a game", page_host, "Host"},
    [ITEM_JOIN] = {"Join by address", "Join by address", page_join, "Join"},
    [ITEM_LAN] = {"LAN servers", "Servers on your network", page_lan, "LAN"},
    [ITEM_LESSONS] = {"Lessons", "Lessons in physics", page_lessons, "Lessons"},
    [ITEM_SETTINGS] = {"Settings", "Settings", page_settings, "Settings"},
    [ITEM_KEYS] = {"Keys", "Keys", page_keys, "Keys"},
    [ITEM_LEAVE] = {"Leave the game", NULL, page_game, "Game"},
    [ITEM_QUIT] = {"Quit", NULL, page_game, "Game"},
};

static const MenuPage NEW_GAME = {"New game", "New game", page_host, "Host"};

static const MenuPage SUBPAGES[] = {
    [SUBPAGE_SCENE] = {NULL, "Change the scene", page_scene, "Scene"},
    [SUBPAGE_KICK] = {NULL, "Kick a player", page_kick, "Kick"},
};

static const MenuPage *page_of(MenuItem item, const UiModel *model) {
    return item == ITEM_HOST && model->hosts_game ? &NEW_GAME : &ITEMS[item];
}

void menu_init(Menu *menu, UiRequests *requests) {
    *menu = (Menu){.requests = requests,
                   .form.is_idle = true,
                   .scene_file = {.limit = UI_PATH_BYTES},
                   .new_password = {.limit = UI_PASSWORD_BYTES, .is_secret = true},
                   .host_password = {.limit = UI_PASSWORD_BYTES, .is_secret = true},
                   .join_password = {.limit = UI_PASSWORD_BYTES, .is_secret = true},
                   .address = {.limit = UI_ADDRESS_BYTES},
                   .name = {.limit = MAX_NAME_BYTES},
                   .settings = settings_default(),
                   .displaced = ACTION_COUNT};
}

static void choose(Menu *menu, MenuItem item) {
    menu->item = item;
    menu->subpage = SUBPAGE_NONE;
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
    field_clear(&menu->new_password);
    choose(menu, item);
}

void menu_open_subpage(Menu *menu, Subpage subpage) {
    menu->subpage = subpage;
    menu->form.focus = 0;
}

const char *menu_place(const Menu *menu) {
    if (menu->subpage != SUBPAGE_NONE) return SUBPAGES[menu->subpage].word;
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

Rect menu_fact_row(Menu *menu, Rect *area, const char *label) {
    canvas_fill(menu->form.canvas, rect_cut_top(area, 1), 0, COLOUR_CONTROL);
    rect_cut_top(area, GAP - 1);
    return form_row(&menu->form, area, FACT_LABEL_WIDTH, label);
}

void menu_draw_fact(Menu *menu, Rect rect, const char *value) {
    canvas_text(menu->form.canvas, rect, style_plain(TEXT_BODY, COLOUR_TEXT), value);
}

void menu_explain_bind(Menu *menu, Rect rect) {
    canvas_text(menu->form.canvas, rect, NOTE_STYLE, "No: --bind keeps games on this computer.");
}

// ---- The column ----

static bool is_offered(MenuItem item, const UiModel *model) {
    if (item == ITEM_CONTINUE) return model->last_game.scene.text[0] != '\0';
    return model->link != UI_OFFLINE || (item != ITEM_RESUME && item != ITEM_LEAVE);
}

static void choose_first(Menu *menu, const UiModel *model) {
    MenuItem item = 0;
    while (!is_offered(item, model)) item++;
    choose(menu, item);
}

static void step(Menu *menu, const UiModel *model, unsigned by) {
    MenuItem item = menu->item;
    do item = (item + by) % ITEM_COUNT;
    while (!is_offered(item, model));
    choose(menu, item);
}

static void activate(Menu *menu, const UiModel *model) {
    switch (menu->item) {
    case ITEM_RESUME: menu->is_open = false; break;
    case ITEM_CONTINUE:  // its page asks first, when there is a game to lose
        if (model->link == UI_OFFLINE)
            menu_finish(menu, &(UiRequest){.kind = UI_CONTINUE});
        else
            menu->form.is_idle = false;
        break;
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
        if (!event_take_key(event, GLFW_KEY_ESCAPE) && !event_take_key(event, GLFW_KEY_LEFT))
            return;
        if (menu->subpage != SUBPAGE_NONE)
            menu_open_subpage(menu, SUBPAGE_NONE);
        else
            choose(menu, menu->item);
        return;
    }
    bool is_backwards = event->modifiers & GLFW_MOD_SHIFT;
    if (event_take_key(event, GLFW_KEY_UP)) step(menu, model, ITEM_COUNT - 1);
    if (event_take_key(event, GLFW_KEY_DOWN)) step(menu, model, 1);
    if (event_take_key(event, GLFW_KEY_TAB)) step(menu, model, is_backwards ? ITEM_COUNT - 1 : 1);
    if (event_take_key(event, GLFW_KEY_HOME)) choose_first(menu, model);
    if (event_take_key(event, GLFW_KEY_END)) choose(menu, ITEM_QUIT);
    if (event_take_key(event, GLFW_KEY_ENTER) || event_take_key(event, GLFW_KEY_SPACE))
        activate(menu, model);
    if (menu->form.count > 0 && event_take_key(event, GLFW_KEY_RIGHT)) menu->form.is_idle = false;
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

static void run_item(Menu *menu, const UiModel *model, MenuItem item, Canvas *canvas, Event *event,
                     Rect rect) {
    bool is_hovered = rect_holds(rect, event->x, event->y);
    if (is_hovered && event->kind == EVENT_PRESS) {
        event->kind = EVENT_NONE;
        choose(menu, item);
        activate(menu, model);
    }
    TextStyle style = style_plain(TEXT_BODY + 1, is_hovered ? COLOUR_TEXT : COLOUR_DIM);
    Colour fill = is_hovered ? COLOUR_CONTROL : (Colour){0};
    if (item == menu->item) {
        style = style_bold(style.size, menu->form.is_idle ? COLOUR_ON_ACCENT : COLOUR_ACCENT);
        fill = colour_with_opacity(COLOUR_ACCENT, menu->form.is_idle ? 255 : 44);
    }
    canvas_fill(canvas, rect_inset(rect, 0, 1), CONTROL_RADIUS, fill);
    rect = rect_inset(rect, 12, 0);
    if (item == ITEM_CONTINUE) {
        rect_cut_bottom(&rect, 6);
        canvas_print(canvas, rect_cut_bottom(&rect, DETAIL_HEIGHT + 2),
                     style_plain(TEXT_SMALL, style.colour), "%s, %s", model->last_game.scene.text,
                     model->last_game.age);
    }
    canvas_text(canvas, rect, style, page_of(item, model)->label);
}

static void run_column(Menu *menu, const UiModel *model, Canvas *canvas, Event *event, Rect area) {
    canvas_fill(canvas, rect_cut_right(&area, 1), 0, COLOUR_CONTROL);
    area = rect_inset(area, 12, 12);
    draw_logo(canvas, rect_inset(rect_cut_top(&area, 52), 12, 0));
    rect_cut_top(&area, 6);
    run_item(menu, model, ITEM_QUIT, canvas, event, rect_cut_bottom(&area, ITEM_HEIGHT));
    if (is_offered(ITEM_LEAVE, model))
        run_item(menu, model, ITEM_LEAVE, canvas, event, rect_cut_bottom(&area, ITEM_HEIGHT));
    for (MenuItem item = 0; item < ITEM_LEAVE; item++) {
        float height = ITEM_HEIGHT + (item == ITEM_CONTINUE ? DETAIL_HEIGHT : 0);
        if (is_offered(item, model))
            run_item(menu, model, item, canvas, event, rect_cut_top(&area, height));
    }
}

void menu_run(Menu *menu, const UiModel *model, Canvas *canvas, Event *event) {
    if (!is_offered(menu->item, model)) choose_first(menu, model);
    if (model->link != UI_PLAYING || !model->roster) menu->subpage = SUBPAGE_NONE;
    Rect area = canvas_middle(canvas, MENU_WIDTH, MENU_HEIGHT);
    theme_panel(canvas, area);
    run_column(menu, model, canvas, event, rect_cut_left(&area, COLUMN_WIDTH));

    area = rect_inset(area, PADDING, PADDING - 4);
    bool is_subpage = menu->subpage != SUBPAGE_NONE;
    const MenuPage *page = is_subpage ? &SUBPAGES[menu->subpage] : page_of(menu->item, model);
    Rect back = {area.x + area.width - 80, area.y + 3, 80, 30};
    if (page->title) {
        canvas_text(canvas, rect_cut_top(&area, 36), style_bold(TEXT_HEADING, COLOUR_TEXT),
                    page->title);
        rect_cut_top(&area, 14);
    }
    form_begin(&menu->form, canvas, event);
    page->run(menu, model, area);
    if (is_subpage && form_button(&menu->form, back, BUTTON_PLAIN, "Back"))
        menu_open_subpage(menu, SUBPAGE_NONE);
    form_end(&menu->form);
    take_keys(menu, model, event);
    menu->is_naming = menu->item == ITEM_SETTINGS && !menu->form.is_idle && menu->form.focus == 0;
}
