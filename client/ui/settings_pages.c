// The menu's pages for the settings and the keys.

#include <GLFW/glfw3.h>

#include "client/ui/menu.h"
#include "client/ui/theme.h"
#include "common/base/memory.h"

#define LABEL_WIDTH 168.0f

// A little lower than on other pages, so that all fit.
static Rect setting_row(Form *form, Rect *area, const char *label) {
    Rect row = rect_cut_top(area, CONTROL_HEIGHT + 2);
    return rect_inset(form_row(form, &row, LABEL_WIDTH, label), 0, 1.5f);
}

void page_settings(Menu *menu, const UiModel *model, Rect area) {
    static const Range sensitivity = {
        MIN_SENSITIVITY, MAX_SENSITIVITY, 0.1f, true, 1, 1, "\u00d7", NULL};
    static const Range view = {
        MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW, 1, false, 1, 0, "\u00b0", NULL};
    static const Range volume = {0, 1, 0.05f, false, 100, 0, "%", NULL};
    static const char *const qualities[QUALITY_CHOICE_COUNT] = {"Automatic", "Low", "High"};
    static const char *const mice[MOUSE_MODE_COUNT] = {"Hold", "Raw motion", "Drag to look"};
    Form *form = &menu->form;
    Settings *settings = &menu->settings;
    Rect footer = menu_footer(&area);

    const char *known = model->roster ? model->roster->players[model->player].name.text : "";
    bool is_changed = form_field(form, setting_row(form, &area, "Name"), &menu->name,
                                 *known && !settings->name.text[0] ? known : "player");
    if (is_changed) settings->name = name_from(menu->name.text);
    if (form_has_focus(form) && event_take_key(form->event, GLFW_KEY_ENTER)) form->is_idle = true;

    is_changed |= form_slider(form, setting_row(form, &area, "Mouse sensitivity"), &sensitivity,
                              &settings->sensitivity);
    is_changed |=
        form_switch(form, setting_row(form, &area, "Inverted look"), &settings->invert_look);
    int mouse = (int)settings->mouse;
    is_changed |=
        form_choice(form, setting_row(form, &area, "Mouse"), mice, MOUSE_MODE_COUNT, &mouse);
    settings->mouse = (MouseMode)mouse;
    is_changed |= form_slider(form, setting_row(form, &area, "Field of view"), &view,
                              &settings->field_of_view);
    is_changed |= form_slider(form, setting_row(form, &area, "Volume"), &volume, &settings->volume);
    int quality = (int)settings->quality;
    is_changed |= form_choice(form, setting_row(form, &area, "Quality"), qualities,
                              QUALITY_CHOICE_COUNT, &quality);
    settings->quality = (QualityChoice)quality;
    is_changed |=
        form_switch(form, setting_row(form, &area, "Full screen"), &settings->full_screen);
    is_changed |= form_switch(form, setting_row(form, &area, "Raw aim"), &settings->raw_aim);

    if (form_button(form, rect_cut_right(&footer, BUTTON_WIDTH), BUTTON_PLAIN,
                    "Use the defaults")) {
        Settings defaults = settings_default();
        settings->sensitivity = defaults.sensitivity;
        settings->invert_look = defaults.invert_look;
        settings->field_of_view = defaults.field_of_view;
        settings->volume = defaults.volume;
        settings->quality = defaults.quality;
        settings->full_screen = defaults.full_screen;
        settings->raw_aim = defaults.raw_aim;
        settings->mouse = defaults.mouse;
        is_changed = true;
    }
    canvas_text(form->canvas, footer, style_plain(TEXT_SMALL, COLOUR_FAINT),
                "Changes take effect at once.");
    menu->has_unsent_settings |= is_changed;
}

// ---- Keys ----

void menu_bind(Menu *menu, Key key) {
    Bindings *keys = &menu->settings.keys;
    if (key != GLFW_KEY_ESCAPE) {
        if (key == GLFW_KEY_BACKSPACE || key == GLFW_KEY_DELETE) key = KEY_NONE;
        Action owner = key == KEY_NONE ? ACTION_COUNT : bindings_action(keys, key);
        if (!bindings_set(keys, menu->bound_action, menu->bound_slot, key)) return;
        menu->displaced = owner == menu->bound_action ? ACTION_COUNT : owner;
        menu->has_unsent_settings = true;
    }
    menu->is_binding = false;
}

static void run_binding(Menu *menu, const UiModel *model, Action action, Rect row) {
    Form *form = &menu->form;
    const Key *keys = menu->settings.keys.of[action];
    bool is_bound = false;
    Rect slots = rect_cut_right(&row, KEYS_PER_ACTION * 88);
    for (int slot = 0; slot < KEYS_PER_ACTION; slot++) {
        rect_cut_left(&slots, 6);
        bool is_awaited =
            menu->is_binding && menu->bound_action == action && menu->bound_slot == slot;
        const char *label = keys[slot] == KEY_NONE ? "" : key_caption(model, keys[slot]);
        is_bound |= keys[slot] != KEY_NONE;
        if (!form_button(form, rect_cut_left(&slots, 82),
                         is_awaited ? BUTTON_PRIMARY : BUTTON_PLAIN, is_awaited ? "\u2026" : label))
            continue;
        menu->is_binding = true;
        menu->bound_action = action;
        menu->bound_slot = slot;
    }
    canvas_text(form->canvas, row, style_plain(TEXT_SMALL, is_bound ? COLOUR_DIM : COLOUR_BAD),
                action_label(action));
}

void page_keys(Menu *menu, const UiModel *model, Rect area) {
    static const char *const groups[] = {"Game", "Lab", "Readings"};
    static const Action starts[] = {0, ACTION_PAUSE, ACTION_CONTACTS, ACTION_COUNT};
    Form *form = &menu->form;
    Rect tabs = {area.x + area.width - 312, area.y - 49, 312, CONTROL_HEIGHT};  // beside the title
    Rect footer = menu_footer(&area);
    Rect first = rect_cut_left(&area, 0.47f * area.width);
    rect_cut_left(&area, 16);
    Rect columns[] = {first, area};
    Action start = starts[menu->key_group], end = starts[menu->key_group + 1];
    unsigned rows = (end - start + 1) / 2;
    for (Action action = start; action < end; action++) {
        Rect row = rect_cut_top(&columns[(action - start) / rows],
                                float_min(area.height / (float)rows, 40));
        run_binding(menu, model, action, rect_cut_top(&row, float_min(30, row.height - 5)));
    }
    bool is_turned = form_choice(form, tabs, groups, (int)COUNT_OF(groups), &menu->key_group);
    if (is_turned) {  // the tabs come after the keys, whose number has changed
        int count = KEYS_PER_ACTION * (int)(starts[menu->key_group + 1] - starts[menu->key_group]);
        form->focus = count;
        form->count = count + 1;
        return;
    }
    if (form_button(form, rect_cut_right(&footer, BUTTON_WIDTH), BUTTON_PLAIN,
                    "Use the defaults")) {
        menu->settings.keys = bindings_default();
        menu->displaced = ACTION_COUNT;
        menu->has_unsent_settings = true;
    }
    TextStyle warning = style_plain(TEXT_SMALL, COLOUR_ACCENT);
    if (menu->is_binding)
        canvas_text(form->canvas, footer, warning,
                    "Press a key or a button. Delete clears; Esc cancels.");
    else if (menu->displaced != ACTION_COUNT)
        canvas_print(form->canvas, footer, warning, "That key was taken from \u201c%s\u201d.",
                     action_label(menu->displaced));
    else
        canvas_text(form->canvas, footer, style_plain(TEXT_SMALL, COLOUR_FAINT),
                    "Choose a key to change it.");
}
