#include "client/ui/lab/frame.h"

#include "client/session/readings.h"
#include "client/ui/lab/overlays.h"
#include "client/ui/lab/strokes.h"

static const Colour POINTED_AT = {255, 255, 255, 150}, HELD = {255, 184, 66, 255};

bool lab_frame_exchange(ClientLab *lab, ClientSession *session, Nanoseconds now) {
    const ClientRoster *roster = client_session_roster(session);
    LabFacts facts = {.world_number = client_session_world_number(session),
                      .status = *client_session_lab(session),
                      .lesson = *client_session_lesson(session),
                      .is_admin = roster->players[client_session_player(session)].is_admin,
                      .mode = roster->round.mode};
    client_lab_follow(lab, &facts, now);
    client_session_set_interest(session, client_lab_interest(lab));
    bool is_all_sent = true;
    for (LabRequest request; client_lab_take_request(lab, &request);)
        is_all_sent &= client_session_ask(session, &request);
    return is_all_sent;
}

const View *lab_frame_tint(const ClientLab *lab, Tinting *tinting, const ClientSession *session,
                           const View *view) {
    const Readings *readings = client_session_readings(session);
    return overlays_tint_shown(tinting, client_lab_shown(lab), readings_survey(readings),
                               readings_bonds(readings), view);
}

// The last body's readings stay until the next one's come, so that the panel does not blink.
static void read_inspection(ClientLab *lab, const Inspection *inspection, const View *view) {
    if (inspection) lab->inspection = *inspection;
    ViewBody drawn = {0};
    lab->has_inspection = (inspection || lab->has_inspection) && client_lab_interest(lab).inspects
                          && view_find_slot(view, lab->inspection.slot, &drawn);
    lab->inspected_shape = drawn.desc;
}

// The panels are drawn once the session is no longer at hand, so they get copies.
static void copy_readings(ClientLab *lab, const ClientSession *session, const View *view) {
    const Readings *readings = client_session_readings(session);
    const Survey *survey = readings_survey(readings);
    const LabTime *time = readings_time(readings);
    lab->has_time = time != NULL;
    if (time) lab->time = *time;
    lab->shortfalls = *readings_shortfalls(readings);
    read_inspection(lab, readings_inspection(readings), view);
    lab->overlay_totals = overlay_totals_of(survey, readings_bonds(readings));

    uint32_t shown = client_lab_shown(lab);
    size_t count;
    const LedgerEntry *entries = readings_ledger(readings, &count);
    if (shown & SHOW_LEDGER) curves_of_ledger(&lab->ledger, entries, count);
    if (shown & SHOW_NETWORK)
        curves_of_network(&lab->network, client_session_link_history(session));
}

// A tether from the point that is held to where the camera pulls it.
static void draw_grip(const ClientLab *lab, const View *view, Picture *picture) {
    const ViewBody *body = view_find_body(view, lab->grip.slot);
    if (!body) return;
    Vec3 held =
        vec3_add(body->pose.position, quat_rotate(body->pose.orientation, lab->grip.local_point));
    Vec3 hand = vec3_add(lab->camera.position,
                         quat_rotate(lab->camera.orientation, vec3(0, 0, -lab->grip.distance)));
    stroke_outline((Stroke){picture, HELD, .width = 2.4f}, body->pose, &body->desc, view->shapes);
    stroke_line((Stroke){picture, HELD, 2.4f, .is_xray = true}, held, hand);
    stroke_dot((Stroke){picture, HELD, 7, true, true}, held);
}

static void draw_chosen_bodies(const ClientLab *lab, const View *view, Picture *picture) {
    ViewBody thing;
    if (lab->is_dragging)
        draw_grip(lab, view, picture);
    else if (lab->is_open && view_find_slot(view, lab->target.slot, &thing))
        stroke_outline((Stroke){picture, POINTED_AT, .width = 1.6f}, thing.pose, &thing.desc,
                       view->shapes);
    if (lab->has_inspection && view_find_slot(view, lab->inspection.slot, &thing))
        inspected_draw(&lab->inspection, &thing, view->shapes, picture);
}

void lab_frame_show(ClientLab *lab, ClientSession *session, const View *view, Picture *picture) {
    if (!client_lab_is_in_use(lab)) return;
    client_lab_aim(lab, view, picture->camera, picture->has_ground);
    copy_readings(lab, session, view);
    draw_chosen_bodies(lab, view, picture);
    uint32_t shown = client_lab_shown(lab);
    const Readings *readings = client_session_readings(session);
    overlays_draw(readings_survey(readings), shown, view, picture);
    if (shown & SHOW_BONDS) bond_marks_draw(readings_bonds(readings), view, picture);
    if (shown & SHOW_GHOSTS)
        overlays_draw_ghosts(client_session_ghosts(session, view->tick), view, picture);
}
