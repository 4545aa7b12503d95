#include "client/visit/visit.h"

#include <stdio.h>

#include "common/io/entropy.h"

enum { ADMIN_PASSWORD_BYTES = 16 };

void visit_leave(Visit *visit) {
    link_close(visit->link);
    link_close(visit->attempt);
    visit->link = visit->attempt = NULL;
    if (visit->server) local_server_stop(visit->server);
    visit->state = VISIT_NONE;
}

void visit_dispose(Visit *visit) {
    visit_leave(visit);
    local_server_destroy(visit->server);
    secret_wipe(visit, sizeof *visit);
}

static Password random_password(void) {
    uint8_t bytes[ADMIN_PASSWORD_BYTES];
    entropy_fill(bytes, sizeof bytes);
    Password password = {0};
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(password.text + 2 * i, 3, "%02x", bytes[i]);
    return password;
}

void visit_host(Visit *visit, const Hosting *hosting) {
    visit_leave(visit);
    visit->is_hosting = true;
    visit->hosting = *hosting;
    if (!hosting->admin_password.text[0]) visit->hosting.admin_password = random_password();
    visit->server = local_server_start(&visit->hosting, visit->server);
    visit->state = VISIT_STARTING;
}

// A token is for one server, or its host could take the player's place on another.
static void begin_joining(Visit *visit, Address address, Password password) {
    visit->address = address;
    snprintf(visit->place, sizeof visit->place, "%s:%d", address.host, address.port);
    visit->joining.password = password;
    visit->joining.least_trust = TRUST_NONE;
    entropy_fill(visit->joining.token, sizeof visit->joining.token);
    visit->attempt = link_open(&visit->address, &visit->joining);
    visit->state = VISIT_JOINING;
}

void visit_join(Visit *visit, const Address *address, const Password *password) {
    visit_leave(visit);
    visit->is_hosting = false;
    begin_joining(visit, *address, *password);
}

void visit_retry(Visit *visit, const Password *password) {
    visit_join(visit, &visit->address, password ? password : &visit->joining.password);
}

static VisitNews end(Visit *visit, VisitNews news) {
    visit_leave(visit);
    return news;
}

static VisitNews update_starting(Visit *visit) {
    LocalServerState state = local_server_state(visit->server);
    if (state == SERVER_STARTING) return NEWS_NONE;
    if (state == SERVER_ENDED) return end(visit, NEWS_CANNOT_HOST);
    begin_joining(visit, listening_own_address(local_server_listening(visit->server)),
                  visit->hosting.admin_password);
    return NEWS_LISTENING;
}

static VisitNews enter(Visit *visit, VisitNews news) {
    link_close(visit->link);
    visit->link = visit->attempt;
    visit->attempt = NULL;
    visit->joining.least_trust = link_trust(visit->link);
    visit->state = VISIT_PLAYING;
    return news;
}

static VisitNews update_joining(Visit *visit) {
    ClientState state = link_state(visit->attempt, &visit->ending);
    if (state == CLIENT_JOINING) return NEWS_NONE;
    return state == CLIENT_PLAYING ? enter(visit, NEWS_JOINED) : end(visit, NEWS_ENDED);
}

static VisitNews update_playing(Visit *visit, Nanoseconds now) {
    if (link_state(visit->link, &visit->ending) != CLIENT_ENDED) return NEWS_NONE;
    uint32_t farewell = visit->ending.farewell;
    bool has_own_stopped = visit->is_hosting && farewell == FAREWELL_SERVER_STOPPED;
    if (has_own_stopped || !rejoin_begin(&visit->rejoin, farewell, now))
        return end(visit, NEWS_ENDED);
    visit->state = VISIT_REJOINING;
    return NEWS_LOST;
}

static VisitNews update_rejoining(Visit *visit, Nanoseconds now) {
    if (!visit->attempt) {
        if (now >= visit->rejoin.next_try_at)
            visit->attempt = link_open(&visit->address, &visit->joining);
        return NEWS_NONE;
    }
    Ending ending;
    ClientState state = link_state(visit->attempt, &ending);
    if (state == CLIENT_JOINING) return NEWS_NONE;
    if (state == CLIENT_PLAYING) return enter(visit, NEWS_REJOINED);

    link_close(visit->attempt);
    visit->attempt = NULL;
    if (ending.farewell != FAREWELL_NONE) visit->ending = ending;  // no answer is no news
    return rejoin_continue(&visit->rejoin, ending.farewell, now) ? NEWS_NONE
                                                                 : end(visit, NEWS_ENDED);
}

VisitNews visit_update(Visit *visit, Nanoseconds now) {
    bool is_on_own_server = visit->is_hosting && visit->state > VISIT_STARTING;
    if (is_on_own_server && local_server_state(visit->server) == SERVER_ENDED) {
        visit->ending = (Ending){.farewell = FAREWELL_SERVER_STOPPED};
        local_server_failure(visit->server, &visit->ending.reason);
        return end(visit, NEWS_ENDED);
    }
    switch (visit->state) {
    case VISIT_STARTING: return update_starting(visit);
    case VISIT_JOINING: return update_joining(visit);
    case VISIT_PLAYING: return update_playing(visit, now);
    case VISIT_REJOINING: return update_rejoining(visit, now);
    case VISIT_NONE: break;
    }
    return NEWS_NONE;
}
