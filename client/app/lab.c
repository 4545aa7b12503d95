#include "client/app/lab.h"

#include "client/lab/display.h"
#include "client/session/readings.h"

bool lab_exchange(Desk *desk, ClientSession *session, Nanoseconds now) {
    const Company *company = client_session_company(session);
    LabFacts facts = {.world_number = client_session_world_number(session),
                      .status = *client_session_lab(session),
                      .lesson = *client_session_lesson(session),
                      .is_admin = company->players[client_session_player(session)].is_admin,
                      .mode = company->round.mode};
    desk_follow(desk, &facts, now);
    client_session_set_interest(session, desk_interest(desk));
    bool is_all_sent = true;
    for (LabRequest request; desk_take_request(desk, &request);)
        is_all_sent &= client_session_ask(session, &request);
    return is_all_sent;
}

const View *lab_tint(const Desk *desk, Tinting *tinting, const ClientSession *session,
                     const View *view) {
    if (!(desk_shown(desk) & SHOW_ISLANDS)) return view;
    return overlays_tint(tinting, readings_survey(client_session_readings(session)), view);
}

void lab_show(Desk *desk, ClientSession *session, const View *view, Picture *picture) {
    if (!desk_is_in_use(desk)) return;
    const Readings *source = client_session_readings(session);
    LabReadings readings = {.survey = readings_survey(source),
                            .inspection = readings_inspection(source),
                            .time = readings_time(source),
                            .link = client_session_link_history(session)};
    readings.ledger = readings_ledger(source, &readings.ledger_count);
    if (desk_shown(desk) & SHOW_GHOSTS)
        readings.ghosts = client_session_ghosts(session, view->tick);
    desk_aim(desk, view, picture->camera, picture->has_ground);
    display_read(desk, &readings, view);
    display_draw(desk, &readings, view, picture);
}
