#include "client/ui/lab/panels/experiments.h"

#include <GLFW/glfw3.h>

#include "client/ui/lab/panels/panels.h"

#define LABEL_WIDTH 112.0f
#define SEEK_INTERVAL (SECOND / 8)  // well under LAB_REQUESTS_PER_SECOND

static void ask(Experiments *experiments, LabRequest request) {
    array_push(experiments->requests, (UiRequest){.kind = UI_LAB, .lab = request});
}

void experiments_open(Experiments *experiments, const ClientLab *lab) {
    WorldSettings settings = lab->facts.status.world_settings;
    *experiments =
        (Experiments){true, experiments->requests, .edited = settings, .received = settings};
}

static void send_tick(Experiments *experiments) {
    if (experiments->has_unsent_tick)
        ask(experiments, (LabRequest){LAB_SEEK, .tick = experiments->tick});
    experiments->has_unsent_tick = false;
}

void experiments_release(Experiments *experiments) {
    experiments->is_scrubbing = experiments->form.is_dragging = false;
    send_tick(experiments);
    if (experiments->has_unsent_edits)
        ask(experiments,
            (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = experiments->edited});
    experiments->has_unsent_edits = false;
}

// ---- The timeline ----

static void run_timeline(Experiments *experiments, const ClientLab *lab, Nanoseconds now, Rect rect,
                         Event *event) {
    Rect track = lab_timeline_track(&lab->facts.status, rect);
    if (!lab->has_time || rect.height == 0 || lab->time.last < lab->time.first) return;
    bool is_pressed =
        event->kind == EVENT_PRESS && rect_holds(rect_inset(track, -10, 0), event->x, event->y);
    if (is_pressed || (event->kind == EVENT_DRAG && experiments->is_scrubbing)) {
        double fraction = (double)float_clamp((event->x - track.x) / track.width, 0, 1);
        double span = (double)(lab->time.last - lab->time.first);
        experiments->tick = lab->time.first + (uint64_t)llround(fraction * span);
        experiments->is_scrubbing = experiments->has_unsent_tick = true;
        event->kind = EVENT_NONE;
    }
    if (!experiments->has_unsent_tick || now - experiments->sought_at < SEEK_INTERVAL) return;
    experiments->sought_at = now;
    send_tick(experiments);
}

// ---- The page ----

static bool are_same_settings(const WorldSettings *a, const WorldSettings *b) {
    return vec3_distance(a->gravity, b->gravity) == 0 && a->friction == b->friction
           && a->restitution == b->restitution && a->iterations == b->iterations;
}

static bool run_material(Form *form, Rect *area, const char *label, float most, float *value) {
    const Range range = {-0.05f, most, 0.05f, false, 1, 2, "", "Own"};
    float shown = *value < 0 ? range.low : *value;
    if (!form_slider(form, form_row(form, area, LABEL_WIDTH, label), &range, &shown)) return false;
    *value = shown;
    return true;
}

/// Returns true when they were changed.
static bool run_world_settings(Form *form, Rect *area, Vec3 down, WorldSettings *settings) {
    static const Range gravities = {0, 30, 0.1f, false, 1, 1, "", NULL};
    static const Range passes = {1, MAX_LAB_ITERATIONS, 1, true, 1, 0, "", NULL};
    float gravity = vec3_length(settings->gravity),
          iterations = float_max((float)settings->iterations, 1);
    bool is_changed = form_slider(form, form_row(form, area, LABEL_WIDTH, "Gravity, m/s\u00b2"),
                                  &gravities, &gravity);
    if (is_changed)
        settings->gravity = vec3_scale(vec3_normalise_or(settings->gravity, down), gravity);
    is_changed |= run_material(form, area, "Friction", 2, &settings->friction);
    is_changed |= run_material(form, area, "Restitution", 1, &settings->restitution);
    is_changed |=
        form_slider(form, form_row(form, area, LABEL_WIDTH, "Iterations"), &passes, &iterations);
    settings->iterations = (uint32_t)iterations;
    return is_changed;
}

static void run_buttons(Experiments *experiments, const ClientLab *lab, Rect area,
                        bool is_allowed) {
    static const struct {
        const char *label;
        LabRequestKind kind;
    } buttons[] = {{"Repeat the shot", LAB_REPEAT_SHOT},
                   {"Retake the shot", LAB_RETAKE_SHOT},
                   {"Restart", LAB_RESTART},
                   {"Save as a scene", LAB_SAVE},
                   {"Reset the settings", LAB_SET_WORLD_SETTINGS}};
    Rect cell = {.width = (area.width - GAP) / 2, .height = CONTROL_HEIGHT};
    for (size_t i = 0; i < sizeof buttons / sizeof *buttons; i++) {
        size_t column = i % 2, row = i / 2;
        cell.x = area.x + (float)column * (cell.width + GAP);
        cell.y = area.y + (float)row * (cell.height + GAP);
        bool is_enabled = buttons[i].kind == LAB_SAVE ? !client_lab_save_refusal(lab) : is_allowed;
        if (!form_button(&experiments->form, cell, is_enabled ? BUTTON_PLAIN : BUTTON_DISABLED,
                         buttons[i].label))
            continue;
        if (buttons[i].kind == LAB_SET_WORLD_SETTINGS)
            experiments->edited = lab->first_world_settings;
        ask(experiments, (LabRequest){buttons[i].kind, .world_settings = experiments->edited});
    }
    cell.x += cell.width + GAP;
    if (form_button(&experiments->form, cell, BUTTON_PRIMARY, "Done")) experiments->is_open = false;
}

/// The slider has only the size of gravity.
static void draw_note(Canvas *canvas, Rect line, const char *refusal, Vec3 gravity) {
    if (refusal)
        canvas_text(canvas, line, ALERT_STYLE, refusal);
    else if (gravity.x != 0 || gravity.y > 0 || gravity.z != 0)
        canvas_print(canvas, line, ALERT_STYLE, "Gravity is x %.3g, y %.3g, z %.3g; y is up.",
                     (double)gravity.x, (double)gravity.y, (double)gravity.z);
    else
        canvas_text(canvas, line, NOTE_STYLE, "\u201cOwn\u201d leaves each body its material.");
}

static void run_page(Experiments *experiments, const ClientLab *lab, Canvas *canvas, Rect area) {
    const LabStatus *status = &lab->facts.status;
    if (!are_same_settings(&status->world_settings, &experiments->received)
        && !experiments->has_unsent_edits)
        experiments->edited = experiments->received = status->world_settings;
    const char *refusal = client_lab_world_refusal(lab);
    if (!refusal && !status->has_world_settings) refusal = "Waiting for the server";
    bool is_allowed = !refusal;

    theme_panel(canvas, area);
    area = rect_inset(area, 16, 14);
    canvas_text(canvas, rect_cut_top(&area, 28), HEADING_STYLE, "Experiments");
    draw_note(canvas, rect_cut_top(&area, 24), refusal, experiments->edited.gravity);
    rect_cut_top(&area, 6);
    if (!status->has_world_settings && client_lab_save_refusal(lab))
        canvas_paragraph(canvas, area, NOTE_STYLE,
                         "Gravity, friction, restitution and iterations are set here. To change "
                         "them, join with the admin password, or ask the host to open the lab to "
                         "all. The overlays, the inspector and the graphs work for everyone.");
    WorldSettings settings = experiments->edited;
    canvas->opacity = is_allowed ? 1 : 0.4f;
    Vec3 down = vec3_normalise_or(lab->first_world_settings.gravity, vec3(0, -1, 0));
    if (status->has_world_settings && run_world_settings(&experiments->form, &area, down, &settings)
        && is_allowed) {
        experiments->edited = settings;
        experiments->has_unsent_edits = true;
    }
    canvas->opacity = 1;
    run_buttons(experiments, lab, rect_cut_bottom(&area, 3 * CONTROL_HEIGHT + 2 * GAP), is_allowed);
}

void experiments_run(Experiments *experiments, const ClientLab *lab, Nanoseconds now,
                     const LabLayout *layout, Canvas *canvas, Event *event) {
    run_timeline(experiments, lab, now, layout->timeline, event);
    if (layout->experiments.height > 0) {
        form_begin(&experiments->form, canvas, event);
        run_page(experiments, lab, canvas, layout->experiments);
        form_end(&experiments->form);
    }
    if (event_take_key(event, GLFW_KEY_ESCAPE)) experiments->is_open = false;
}
