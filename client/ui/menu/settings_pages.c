// The menu's pages for the settings and the keys.

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/menu/pages.h"
#include "common/base/memory.h"

#define LABEL_WIDTH 168.0f

// A little lower than on other pages, so that all fit.
static Rect setting_row(Form *form, Rect *area, const char *label) {
    Rect row = rect_cut_top(area, CONTROL_HEIGHT + 2);
    return rect_inset(form_row(form, &row, LABEL_WIDTH, label), 0, 1.5f);
}

void page_settings(MenuPage *page, SettingsEditor *editor, const UiModel *model, Rect area) {
    static const Range sensitivity = {
        MIN_SENSITIVITY, MAX_SENSITIVITY, 0.1f, true, 1, 1, "\u00d7", NULL};
    static const Range view = {
        MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW, 1, false, 1, 0, "\u00b0", NULL};
    static const Range volume = {0, 1, 0.05f, false, 100, 0, "%", NULL};
    static const char *const qualities[QUALITY_CHOICE_COUNT] = {"Automatic", "Low", "High"};
    static const char *const mice[MOUSE_MODE_COUNT] = {"Hold", "Raw motion", "Drag to look"};
    Form *form = &page->form;
    Settings *settings = &editor->settings;
    Rect footer = page_footer(&area);

    const char *known = model->roster ? model->roster->players[model->player].name.text : "";
    bool is_changed = form_field(form, setting_row(form, &area, "Name"), &editor->name,
                                 *known && !settings->name.text[0] ? known : "player");
    if (is_changed) settings->name = name_from(editor->name.text);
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

    if (form_button(form, rect_cut_right(&footer, PAGE_BUTTON_WIDTH), BUTTON_PLAIN,
                    "Use the defaults")) {
        Settings defaults = settings_default();
        defaults.name = settings->name;
        defaults.keys = settings->keys;
        memcpy(defaults.last_address, settings->last_address, sizeof defaults.last_address);
        *settings = defaults;
        is_changed = true;
    }
    canvas_text(form->canvas, footer, FAINT_STYLE, "Changes take effect at once.");
    editor->has_unsent_settings |= is_changed;
}

// ---- Keys ----

void settings_editor_bind(SettingsEditor *editor, Key key) {
    Bindings *keys = &editor->settings.keys;
    if (key != GLFW_KEY_ESCAPE) {
        if (key == GLFW_KEY_BACKSPACE || key == GLFW_KEY_DELETE) key = KEY_NONE;
        Action owner = bindings_action(keys, key);
        if (!bindings_set(keys, editor->bound_action, editor->bound_slot, key)) return;
        editor->displaced = owner == editor->bound_action ? ACTION_COUNT : owner;
        editor->has_unsent_settings = true;
    }
    editor->is_binding = false;
}

static void run_binding(MenuPage *page, SettingsEditor *editor, const UiModel *model, Action action,
                        Rect row) {
    Form *form = &page->form;
    const Key *keys = editor->settings.keys.of[action];
    bool is_bound = false;
    Rect slots = rect_cut_right(&row, KEYS_PER_ACTION * 88);
    for (int slot = 0; slot < KEYS_PER_ACTION; slot++) {
        rect_cut_left(&slots, 6);
        bool is_awaited =
            editor->is_binding && editor->bound_action == action && editor->bound_slot == slot;
        const char *label =
            keys[slot] == KEY_NONE ? "" : key_caption(ui_key_captions(model), keys[slot]);
        is_bound |= keys[slot] != KEY_NONE;
        if (!form_button(form, rect_cut_left(&slots, 82),
                         is_awaited ? BUTTON_PRIMARY : BUTTON_PLAIN, is_awaited ? "\u2026" : label))
            continue;
        editor->is_binding = true;
        editor->bound_action = action;
        editor->bound_slot = slot;
    }
    canvas_text(form->canvas, row, style_plain(TEXT_SMALL, is_bound ? COLOUR_DIM : COLOUR_BAD),
                action_label(action));
}

void page_keys(MenuPage *page, SettingsEditor *editor, const UiModel *model, Rect area) {
    static const char *const groups[] = {"Game", "Lab", "Readings"};
    static const Action starts[] = {0, ACTION_PAUSE, ACTION_CONTACTS, ACTION_COUNT};
    Form *form = &page->form;
    Rect tabs = {area.x + area.width - 312, area.y - 49, 312, CONTROL_HEIGHT};  // beside the title
    Rect footer = page_footer(&area);
    Rect first = rect_cut_left(&area, 0.47f * area.width);
    rect_cut_left(&area, 16);
    Rect columns[] = {first, area};
    Action start = starts[editor->key_group], end = starts[editor->key_group + 1];
    unsigned rows = (end - start + 1) / 2;
    for (Action action = start; action < end; action++) {
        Rect row = rect_cut_top(&columns[(action - start) / rows],
                                float_min(area.height / (float)rows, 40));
        run_binding(page, editor, model, action, rect_cut_top(&row, float_min(30, row.height - 5)));
    }
    bool is_turned = form_choice(form, tabs, groups, (int)COUNT_OF(groups), &editor->key_group);
    if (is_turned) {  // the tabs come after the keys, whose number has changed
        int count =
            KEYS_PER_ACTION * (int)(starts[editor->key_group + 1] - starts[editor->key_group]);
        form->focus = count;
        form->count = count + 1;
        return;
    }
    if (form_button(form, rect_cut_right(&footer, PAGE_BUTTON_WIDTH), BUTTON_PLAIN,
                    "Use the defaults")) {
        editor->settings.keys = bindings_default();
        editor->displaced = ACTION_COUNT;
        editor->has_unsent_settings = true;
    }
    if (editor->is_binding)
        canvas_text(form->canvas, footer, ALERT_STYLE,
                    "Press a key or a button. Delete clears; Esc cancels.");
    else if (editor->displaced != ACTION_COUNT)
        canvas_print(form->canvas, footer, ALERT_STYLE, "That key was taken from \u201c%s\u201d.",
                     action_label(editor->displaced));
    else
        canvas_text(form->canvas, footer, FAINT_STYLE, "Choose a key to change it.");
}
