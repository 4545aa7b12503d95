#include "client/capture/annotations.h"

#include <string.h>

#include "client/session/survey.h"
#include "client/ui/lab/panels/layout.h"
#include "common/base/log.h"

bool annotations_open(Annotations *annotations, Error *error) {
    annotations->canvas.fonts = fonts_create();
    if (!fonts_check(annotations->canvas.fonts, error)) log_warning("%s", error->message);
    annotations->lab.facts.status.is_recording = true;  // so the panels offer no way to change it
    annotations->renderer = canvas_renderer_create(error);
    return annotations->renderer;
}

void annotations_close(Annotations *annotations) {
    canvas_renderer_destroy(annotations->renderer);
    canvas_free(&annotations->canvas);
    fonts_destroy(annotations->canvas.fonts);
    survey_free(&annotations->survey);
    array_free(&annotations->ledger);
    array_free(&annotations->tinting.bodies);
}

static void add_entry(Annotations *annotations, LedgerEntry entry) {
    LedgerEntry *entries = annotations->ledger.items;
    if (annotations->ledger.count == LEDGER_TICKS)
        memmove(entries, entries + 1, --annotations->ledger.count * sizeof *entries);
    array_push(&annotations->ledger, entry);
}

void annotations_follow(Annotations *annotations, const FeedFrame *frame) {
    if (!frame->head.has_readings) return;
    const FeedReadings *readings = &frame->readings;
    if (frame->head.is_cut) array_clear(&annotations->ledger);
    add_entry(annotations, readings->entry);

    Survey *survey = &annotations->survey;
    survey_clear(survey);
    for (size_t i = 0; i < frame->sightings.count; i++)
        survey_add(survey, &frame->sightings.items[i]);
    survey->left_out = readings->mark_total - survey->mark_count;

    ClientLab *lab = &annotations->lab;
    Interest interest = readings->part.interest;
    lab->facts.lesson = readings->part;
    lab->shows = interest.shows | (interest.inspects ? SHOW_INSPECTION : 0);
    lab->inspection = readings->inspection;
}

const View *annotations_tint(Annotations *annotations, const FeedFrame *frame, const View *view) {
    return overlays_tint_shown(&annotations->tinting, annotations->lab.shows, &annotations->survey,
                               &frame->bonded, view);
}

static void draw_panels(const ClientLab *lab, Canvas *canvas) {
    static const Bindings no_keys;
    // With no HUD, its shot bar and its hints shrink to a corner.
    Rect corner = {.x = canvas->width - MARGIN, .y = canvas->height - MARGIN};
    LabLayout layout = lab_layout(lab, canvas, corner, corner, false);
    layout.legend.y = MARGIN;
    if (!lab->has_inspection) layout.inspector.height = 0;
    lab_draw(&layout, lab, (KeyCaptions){&no_keys, NULL}, canvas);
}

void annotations_compose(Annotations *annotations, const FeedFrame *frame, const View *view,
                         Picture *picture) {
    ClientLab *lab = &annotations->lab;
    const Survey *survey = &annotations->survey;
    ViewBody body;
    lab->has_inspection =
        lab->shows & SHOW_INSPECTION && view_find_slot(view, lab->inspection.slot, &body);
    if (lab->has_inspection) {
        lab->inspected_shape = body.desc;
        inspected_draw(&lab->inspection, &body, view->shapes, picture);
    }
    overlays_draw(survey, lab->shows, view, picture);
    bond_marks_draw(&frame->bonded, view, picture);

    lab->overlay_totals = overlay_totals_of(survey, &frame->bonded);
    curves_of_ledger(&lab->ledger, annotations->ledger.items, annotations->ledger.count);
    canvas_begin(&annotations->canvas, picture->width, picture->height);
    draw_panels(lab, &annotations->canvas);
}
