#include "client/lab/display.h"

#include "client/lab/overlays.h"
#include "client/lab/specimen.h"
#include "client/lab/wires.h"

static const Colour POINTED_AT = {255, 255, 255, 150}, HELD = {255, 184, 66, 255};

// The last body's readings stay until the next one's come, so that the panel does not blink.
static void read_inspection(Desk *desk, const Inspection *inspection, const View *view) {
    if (inspection) desk->inspection = *inspection;
    ViewBody drawn = {0};
    desk->has_inspection = (inspection || desk->has_inspection) && desk_interest(desk).inspects
                           && pointing_find_slot(view, desk->inspection.slot, &drawn);
    desk->inspected_look = drawn.look;
}

void display_read(Desk *desk, const LabReadings *readings, const View *view) {
    uint32_t shown = desk_shown(desk);
    desk->has_time = readings->time != NULL;
    if (readings->time) desk->time = *readings->time;
    read_inspection(desk, readings->inspection, view);
    desk->mark_count = readings->survey->mark_count;
    desk->left_out = readings->survey->left_out;
    desk->impulse_scale = overlays_impulse_scale(readings->survey);
    if (shown & SHOW_LEDGER)
        traces_of_ledger(&desk->ledger, readings->ledger, readings->ledger_count);
    if (shown & SHOW_NETWORK) traces_of_link(&desk->link, readings->link);
}

// A tether from the point that is held to where the camera pulls it.
static void draw_grip(const Desk *desk, const View *view, Picture *picture) {
    const ViewBody *body = pointing_find_body(view, desk->grip.slot);
    if (!body) return;
    Vec3 held =
        vec3_add(body->pose.position, quat_rotate(body->pose.orientation, desk->grip.local_point));
    Vec3 hand = vec3_add(desk->camera.position,
                         quat_rotate(desk->camera.orientation, vec3(0, 0, -desk->grip.distance)));
    wire_outline((Wire){picture, HELD, .width = 2.4f}, body->pose, &body->look);
    wire_line((Wire){picture, HELD, 2.4f, .is_xray = true}, held, hand);
    wire_dot((Wire){picture, HELD, 7, true, true}, held);
}

void display_draw(const Desk *desk, const LabReadings *readings, const View *view,
                  Picture *picture) {
    uint32_t shown = desk_shown(desk);
    ViewBody thing;
    if (desk->is_dragging)
        draw_grip(desk, view, picture);
    else if (desk->is_open && pointing_find_slot(view, desk->target.slot, &thing))
        wire_outline((Wire){picture, POINTED_AT, .width = 1.6f}, thing.pose, &thing.look);
    if (desk->has_inspection && pointing_find_slot(view, desk->inspection.slot, &thing))
        specimen_draw(&desk->inspection, &thing, picture);
    overlays_draw(readings->survey, shown, view, picture);
    if ((shown & SHOW_GHOSTS) && readings->ghosts)
        overlays_draw_ghosts(readings->ghosts, view, picture);
}
