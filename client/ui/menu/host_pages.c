// The menu's pages for choosing a world: to host, or in place of the one that is being played.

#include <GLFW/glfw3.h>
#include <string.h>

#include "client/ui/menu/pages.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#define LABEL_WIDTH 112.0f
#define EVERYONE_STAYS "Everyone who is here stays."

#define LESSON_PREFIX "lesson"

static bool is_lesson(const UiScene *scene) {
    return strncmp(scene->name, LESSON_PREFIX, strlen(LESSON_PREFIX)) == 0;
}

/// A lesson's description is a title, a colon and a summary.
static int title_size(const char *description) {
    return (int)strcspn(description, ":");
}

// ---- Scenes ----

/// NULL stands for a file.
static void draw_scene(Canvas *canvas, Rect row, const UiScene *scene, bool is_chosen) {
    TextStyle style = is_chosen ? style_bold(TEXT_BODY, COLOUR_ACCENT) : BODY_STYLE;
    if (scene && is_lesson(scene)) {
        style.size = TEXT_SMALL;
        canvas_print(canvas, row, style, "%.*s", title_size(scene->description),
                     scene->description);
    } else {
        canvas_text(canvas, row, style, scene ? scene->name : "Your own file");
    }
}

static void run_scene_file(MenuPage *page, HostForm *host, Rect area) {
    Form *form = &page->form;
    // From its row in the list, typing or Enter goes on into the field.
    if (form_has_focus(form)
        && (form->event->kind == EVENT_TEXT
            || (!host->scene_file.text[0] && event_take_key(form->event, GLFW_KEY_ENTER))))
        form->focus++;
    form_field(form, rect_cut_top(&area, CONTROL_HEIGHT), &host->scene_file, "~/fort.json");
    canvas_text(form->canvas, rect_cut_top(&area, 28), NOTE_STYLE,
                "The path of a scene file. Ctrl+V pastes.");
}

/// Cuts the list off the left of `area`, and what it says of the chosen scene off the top. Leaves
/// the request's scene empty while there is none.
static void run_scene_choice(MenuPage *page, HostForm *host, const UiModel *model, bool offers_file,
                             Rect *area, UiRequest *request) {
    List *list = &host->scenes;
    int built_in = (int)model->scene_count;
    form_list(&page->form, rect_cut_left(area, 156), 25, built_in + (offers_file && built_in > 0),
              list);
    for (int i = list->first; i < list->first + list->shown; i++)
        draw_scene(page->form.canvas, rect_inset(list_row(list, i), 10, 0),
                   i < built_in ? &model->scenes[i] : NULL, i == list->selected);
    rect_cut_left(area, 20);
    Rect about = rect_cut_top(area, 76);
    if (built_in == 0) return;
    const char *name = host->scene_file.text;
    if (list->selected < built_in) {
        const UiScene *scene = &model->scenes[list->selected];
        canvas_paragraph(page->form.canvas, about, BODY_STYLE, scene->description);
        name = scene->name;
    } else {
        run_scene_file(page, host, about);
    }
    text_copy_trimmed(request->scene, sizeof request->scene, name);
}

void page_scene(MenuPage *page, HostForm *host, const UiModel *model, Rect area) {
    UiRequest request = {.kind = UI_SCENE};
    run_scene_choice(page, host, model, model->hosts_game, &area, &request);
    if (page_run_footer(page, page_footer(&area), request.scene[0] != '\0', "Play it",
                        EVERYONE_STAYS))
        page_finish(page, request);
}

// ---- Hosting ----

static void run_access(MenuPage *page, HostForm *host, Rect area, UiRequest *request) {
    Form *form = &page->form;
    Rect row = form_row(form, &area, LABEL_WIDTH, "Let others in");
    if (page->flags.is_bound_to_loopback)
        page_explain_bind(page, row);
    else
        form_switch(form, row, &host->is_public);
    if (!host->is_public) return;
    form_field(form, form_row(form, &area, LABEL_WIDTH, "Password"), &host->password,
               page->flags.has_password ? "The one that Topple started with"
                                        : "None: anyone may join");
    form_switch(form, form_row(form, &area, LABEL_WIDTH, "Lab for all"), &host->is_lab);
    request->is_public = true;
    request->is_lab = host->is_lab;
    memcpy(request->password, host->password.text, UI_PASSWORD_BYTES);
}

void page_host(MenuPage *page, HostForm *host, const UiModel *model, Rect area) {
    static const Range bots = {0, UI_MAX_BOTS, 1, .shown_times = 1, .unit = ""};
    const char *modes[MODE_COUNT];
    for (Mode mode = 0; mode < MODE_COUNT; mode++) modes[mode] = mode_title(mode);
    Form *form = &page->form;
    UiRequest request = {.kind = UI_HOST};
    run_scene_choice(page, host, model, true, &area, &request);
    Rect footer = page_footer(&area);

    form_choice(form, form_row(form, &area, LABEL_WIDTH, "Mode"), modes, MODE_COUNT, &host->mode);
    Rect summary = rect_cut_top(&area, 28);
    rect_cut_left(&summary, LABEL_WIDTH);
    canvas_text(form->canvas, rect_cut_top(&summary, 16), NOTE_STYLE,
                mode_summary((Mode)host->mode));
    form_slider(form, form_row(form, &area, LABEL_WIDTH, "Bots"), &bots, &host->bots);
    if (!model->hosts_game) run_access(page, host, area, &request);

    request.mode = (Mode)host->mode;
    request.bots = (int)host->bots;
    if (page_run_footer(page, footer, request.scene[0] != '\0', "Start",
                        model->hosts_game ? EVERYONE_STAYS : ""))
        page_finish(page, request);
}

void page_continue(MenuPage *page, const UiModel *model, Rect area) {
    const UiLastGame *last = &model->last_game;
    const char *const facts[][2] = {
        {"Scene", last->scene.text}, {"Mode", mode_title(last->mode)}, {"Saved", last->age}};
    Rect footer = page_footer(&area);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        page_draw_fact(page, page_fact_row(page, &area, facts[i][0]), facts[i][1]);
    const char *note = model->hosts_game ? "It takes the place of this game. " EVERYONE_STAYS
                                         : "It starts as a private game, from the start view.";
    if (page_run_footer(page, footer, true, "Continue", note))
        page_finish(page, (UiRequest){.kind = UI_CONTINUE});
}

// ---- Lessons ----

static const UiScene *find_lesson(const UiModel *model, int index) {
    for (size_t i = 0; i < model->scene_count; i++)
        if (is_lesson(&model->scenes[i]) && index-- == 0) return &model->scenes[i];
    return NULL;
}

static void draw_lesson(Canvas *canvas, Rect row, int index, const char *about, bool is_chosen) {
    row = rect_inset(row, 14, 10);
    canvas_print(canvas, rect_cut_left(&row, 42),
                 style_bold(TEXT_HEADING, is_chosen ? COLOUR_ACCENT : COLOUR_DIM), "%d", index + 1);
    int title = title_size(about);
    canvas_print(canvas, rect_cut_top(&row, 22),
                 style_bold(TEXT_BODY, is_chosen ? COLOUR_ACCENT : COLOUR_TEXT), "%.*s", title,
                 about);
    canvas_text(canvas, row, NOTE_STYLE, about + title + strspn(about + title, ": "));
}

void page_lessons(MenuPage *page, HostForm *host, const UiModel *model, Rect area) {
    Form *form = &page->form;
    List *list = &host->lessons;
    Rect footer = page_footer(&area);
    int count = 0;
    while (find_lesson(model, count)) count++;
    form_list(form, area, 62, count, list);
    for (int i = list->first; i < list->first + list->shown; i++)
        draw_lesson(form->canvas, list_row(list, i), i, find_lesson(model, i)->description,
                    i == list->selected);
    const UiScene *lesson = find_lesson(model, list->selected);
    UiRequest request = {.kind = UI_HOST};
    if (lesson) text_copy_trimmed(request.scene, sizeof request.scene, lesson->name);
    const char *note = model->hosts_game
                           ? "It takes the place of this game. " EVERYONE_STAYS
                           : "Each is a small world of its own, with the lab at hand.";
    if (page_run_footer(page, footer, lesson != NULL, "Start", note)) page_finish(page, request);
}
