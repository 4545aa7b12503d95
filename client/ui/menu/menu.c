#include "client/ui/menu/menu.h"

#include <GLFW/glfw3.h>
#include <string.h>

#define MENU_WIDTH 832.0f
#define MENU_HEIGHT 460.0f
#define COLUMN_WIDTH 196.0f
#define ITEM_HEIGHT 36.0f
#define DETAIL_HEIGHT 14.0f  // of an item's second line

typedef struct {
    const char *label, *title;
    const char *word;  // for the window's title
} PageSpec;

static const PageSpec ITEMS[ITEM_COUNT] = {
    [ITEM_RESUME] = {"Back to play", NULL, "Game"},
    [ITEM_CONTINUE] = {"Continue", "Your last game", "Continue"},
    [ITEM_HOST] = {"Host a game", "Host a game", "Host"},
    [ITEM_JOIN] = {"Join by address", "Join by address", "Join"},
    [ITEM_LAN] = {"LAN servers", "Servers on your network", "LAN"},
    [ITEM_LESSONS] = {"Lessons", "Lessons in physics", "Lessons"},
    [ITEM_SETTINGS] = {"Settings", "Settings", "Settings"},
    [ITEM_KEYS] = {"Keys", "Keys", "Keys"},
    [ITEM_LEAVE] = {"Leave the game", NULL, "Game"},
    [ITEM_QUIT] = {"Quit", NULL, "Game"},
};

static const PageSpec NEW_GAME = {"New game", "New game", "Host"};

static const PageSpec SUBPAGES[] = {
    [SUBPAGE_SCENE] = {NULL, "Change the scene", "Scene"},
    [SUBPAGE_KICK] = {NULL, "Kick a player", "Kick"},
};

static const PageSpec *page_of(MenuItem item, const UiModel *model) {
    return item == ITEM_HOST && model->hosts_game ? &NEW_GAME : &ITEMS[item];
}

void menu_init(Menu *menu, UiRequests *requests) {
    const TextField password = {.limit = UI_PASSWORD_BYTES, .is_secret = true};
    *menu = (Menu){
        .page = {.form.is_idle = true, .requests = requests},
        .game = {.new_password = password},
        .host = {.scene_file.limit = UI_PATH_BYTES, .password = password},
        .join = {.address.limit = UI_ADDRESS_BYTES, .password = password},
        .editor = {settings_default(), .name.limit = MAX_NAME_BYTES, .displaced = ACTION_COUNT},
    };
}

static void choose(Menu *menu, MenuItem item) {
    menu->item = item;
    menu->page.subpage = SUBPAGE_NONE;
    menu->page.form.focus = 0;
    menu->page.form.is_idle = true;
    menu->editor.is_naming = menu->editor.is_binding = false;
    menu->editor.displaced = ACTION_COUNT;
    if (item == ITEM_JOIN && !menu->join.address.text[0])
        field_insert(&menu->join.address, menu->editor.settings.last_address);
    menu->join.address.is_selected = true;
}

void menu_open(Menu *menu, MenuItem item) {
    menu->is_open = true;
    field_clear(&menu->game.new_password);
    choose(menu, item);
}

const char *menu_place(const Menu *menu) {
    if (menu->page.subpage != SUBPAGE_NONE) return SUBPAGES[menu->page.subpage].word;
    return menu->page.form.is_idle ? "Menu" : ITEMS[menu->item].word;
}

void menu_follow_settings(Menu *menu, const Settings *settings) {
    if (menu->editor.has_unsent_settings && !menu->editor.is_naming) return;
    Name typed = menu->editor.settings.name;
    menu->editor.settings = *settings;
    if (menu->editor.has_unsent_settings) menu->editor.settings.name = typed;
    if (!menu->editor.is_naming)
        menu->editor.name = field_with(settings->name.text, MAX_NAME_BYTES);
}

void menu_send_settings(Menu *menu) {
    if (!menu->editor.has_unsent_settings) return;
    menu->editor.has_unsent_settings = false;
    array_push(menu->page.requests,
               (UiRequest){.kind = UI_SETTINGS, .settings = menu->editor.settings});
}

void menu_finish(Menu *menu, const UiRequest *request) {
    menu_send_settings(menu);
    array_push(menu->page.requests, *request);
    menu->has_just_finished = true;
    menu->is_open = false;
}

// ---- The column ----

static bool is_offered(MenuItem item, const UiModel *model) {
    if (item == ITEM_CONTINUE) return model->last_game.scene.text[0] != '\0';
    return model->connection != UI_OFFLINE || (item != ITEM_RESUME && item != ITEM_LEAVE);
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
        if (model->connection == UI_OFFLINE)
            menu_finish(menu, &(UiRequest){.kind = UI_CONTINUE});
        else
            menu->page.form.is_idle = false;
        break;
    case ITEM_LEAVE: array_push(menu->page.requests, (UiRequest){.kind = UI_LEAVE}); break;
    case ITEM_QUIT:
        menu_send_settings(menu);
        array_push(menu->page.requests, (UiRequest){.kind = UI_QUIT});
        break;
    default: menu->page.form.is_idle = false;
    }
}

static void take_keys(Menu *menu, const UiModel *model, Event *event) {
    bool is_on_game_page = menu->item == ITEM_RESUME && menu->page.subpage == SUBPAGE_NONE;
    if (is_on_game_page && event_take_key(event, GLFW_KEY_ESCAPE)) menu->is_open = false;
    if (!menu->page.form.is_idle) {
        if (!event_take_key(event, GLFW_KEY_ESCAPE) && !event_take_key(event, GLFW_KEY_LEFT))
            return;
        if (menu->page.subpage != SUBPAGE_NONE)
            page_open_subpage(&menu->page, SUBPAGE_NONE);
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
    if (menu->page.form.count > 0 && event_take_key(event, GLFW_KEY_RIGHT))
        menu->page.form.is_idle = false;
    if (model->connection != UI_OFFLINE && event_take_key(event, GLFW_KEY_ESCAPE))
        menu->is_open = false;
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
        style = style_bold(style.size, menu->page.form.is_idle ? COLOUR_ON_ACCENT : COLOUR_ACCENT);
        fill = colour_with_opacity(COLOUR_ACCENT, menu->page.form.is_idle ? 255 : 44);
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

// ---- The page ----

static void run_page(Menu *menu, const UiModel *model, Rect area) {
    MenuPage *page = &menu->page;
    switch (page->subpage) {
    case SUBPAGE_KICK: page_kick(page, &menu->game, model, area); return;
    case SUBPAGE_SCENE: page_scene(page, &menu->host, model, area); return;
    case SUBPAGE_NONE: break;
    }
    switch (menu->item) {
    case ITEM_HOST: page_host(page, &menu->host, model, area); break;
    case ITEM_LESSONS: page_lessons(page, &menu->host, model, area); break;
    case ITEM_CONTINUE: page_continue(page, model, area); break;
    case ITEM_JOIN: page_join(page, &menu->join, area); break;
    case ITEM_LAN: page_lan(page, &menu->join, model, area); break;
    case ITEM_SETTINGS: page_settings(page, &menu->editor, model, area); break;
    case ITEM_KEYS: page_keys(page, &menu->editor, model, area); break;
    default: page_game(page, &menu->game, model, area);
    }
}

static void select_present_scene(List *scenes, const UiModel *model) {
    for (size_t i = 0; i < model->scene_count; i++)
        if (strcmp(model->scenes[i].name, model->roster->scene_name.text) == 0)
            scenes->selected = (int)i;
}

void menu_run(Menu *menu, const UiModel *model, Canvas *canvas, Event *event) {
    if (!is_offered(menu->item, model)) choose_first(menu, model);
    if (model->connection != UI_PLAYING || !model->roster) menu->page.subpage = SUBPAGE_NONE;
    Rect area = canvas_middle(canvas, MENU_WIDTH, MENU_HEIGHT);
    theme_panel(canvas, area);
    run_column(menu, model, canvas, event, rect_cut_left(&area, COLUMN_WIDTH));

    area = rect_inset(area, PADDING, PADDING - 4);
    bool is_subpage = menu->page.subpage != SUBPAGE_NONE;
    const PageSpec *spec = is_subpage ? &SUBPAGES[menu->page.subpage] : page_of(menu->item, model);
    Rect back = {area.x + area.width - 80, area.y + 3, 80, 30};
    if (spec->title) {
        canvas_text(canvas, rect_cut_top(&area, 36), HEADING_STYLE, spec->title);
        rect_cut_top(&area, 14);
    }
    form_begin(&menu->page.form, canvas, event);
    run_page(menu, model, area);
    if (!is_subpage && menu->page.subpage == SUBPAGE_SCENE)
        select_present_scene(&menu->host.scenes, model);
    if (menu->page.has_result) menu_finish(menu, &menu->page.result);
    menu->page.has_result = false;
    if (is_subpage && form_button(&menu->page.form, back, BUTTON_PLAIN, "Back"))
        page_open_subpage(&menu->page, SUBPAGE_NONE);
    form_end(&menu->page.form);
    take_keys(menu, model, event);
    menu->editor.is_naming =
        menu->item == ITEM_SETTINGS && !menu->page.form.is_idle && menu->page.form.focus == 0;
}
