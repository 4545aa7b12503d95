// The calls of session.h that are about notes and the lab.
#include "client/session/session_state.h"

// ---- Talking ----

static bool post(ClientSession *session, const Note *note) {
    if (session->state != CLIENT_PLAYING || !notes_have_room(&session->notes)) return false;
    notes_post(&session->notes, note);
    return true;
}

bool client_session_say(ClientSession *session, const char *text) {
    return post(session, &(Note){NOTE_SAY, .line = line_from(text)});
}

bool client_session_rename(ClientSession *session, const char *name) {
    return post(session, &(Note){NOTE_RENAME, .name = name_from(name)});
}

bool client_session_take_chat(ClientSession *session, ChatLine *line) {
    return client_roster_take_chat(&session->roster, line);
}

const ClientRoster *client_session_roster(const ClientSession *session) {
    return &session->roster;
}

// ---- The lab ----

bool client_session_ask(ClientSession *session, const LabRequest *request) {
    return lab_request_is_valid(request)
           && post(session, &(Note){NOTE_REQUEST, .request = *request});
}

void client_session_set_interest(ClientSession *session, Interest interest) {
    Interest last = session->interest, next = interest_cleaned(interest);
    if (next.shows == last.shows && next.slot == last.slot) return;
    session->interest = next;
    readings_set_interest(session->readings, next);
    session->has_news = true;
}

const LabStatus *client_session_lab(const ClientSession *session) {
    return &session->lab.status;
}

const LessonPart *client_session_lesson(const ClientSession *session) {
    return &session->lab.lesson;
}

const Readings *client_session_readings(const ClientSession *session) {
    return session->readings;
}

const Ghosts *client_session_ghosts(ClientSession *session, double tick) {
    if (session->has_joined) viewer_find_ghosts(&session->viewer, &session->replica, tick);
    return &session->viewer.ghosts;
}

const LinkHistory *client_session_link_history(const ClientSession *session) {
    return &session->link;
}
