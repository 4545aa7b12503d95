#include "client/connection/visit.h"

#include <stdio.h>

#include "common/system/entropy.h"

enum { ADMIN_PASSWORD_BYTES = 16 };

void visit_leave(Visit *visit) {
    link_close(visit->link);
    link_close(visit->attempt);
    visit->link = visit->attempt = NULL;
    if (visit->server) local_server_stop(visit->server);
    secret_wipe(&visit->commands, sizeof visit->commands);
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

void visit_host(Visit *visit, const HostingOptions *hosting) {
    visit_leave(visit);
    visit->is_hosting = true;
    visit->hosting = *hosting;
    if (!hosting->admin_password.text[0]) visit->hosting.admin_password = random_password();
    visit->server = local_server_start(&visit->hosting, visit->server);
    visit->hosting.scene = NULL;
    visit->state = VISIT_STARTING;
}

bool visit_is_on_own_server(const Visit *visit) {
    return visit->is_hosting && visit->state > VISIT_STARTING;
}

bool visit_command(Visit *visit, const Command *commands, size_t count) {
    return visit_is_on_own_server(visit) && command_queue_add(&visit->commands, commands, count);
}

static void set_address(Visit *visit, Address address) {
    visit->address = address;
    snprintf(visit->place, sizeof visit->place, "%s:%d", address.host, address.port);
}

// A token is for one server, or its host could take the player's place on another.
static void begin_joining(Visit *visit, Address address, Password password) {
    set_address(visit, address);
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
    ServerReply first;
    if (state == SERVER_ENDED || !local_server_take_reply(visit->server, &first))
        return end(visit, NEWS_CANNOT_HOST);
    visit->listening = first.listening;
    begin_joining(visit, listening_own_address(&visit->listening), visit->hosting.admin_password);
    return NEWS_LISTENING;
}

static VisitNews hear_reply(Visit *visit, const ServerReply *reply) {
    CommandOutcome outcome = {.is_last = true};
    const char *answer = reply->is_answer ? reply->answer.message : NULL;
    bool was_awaited = command_queue_settle(&visit->commands, answer, &outcome);
    if (!answer) {
        visit->listening = reply->listening;
        set_address(visit, listening_own_address(&visit->listening));
        return outcome.is_last ? NEWS_ACCESS : NEWS_NONE;
    }
    if (!was_awaited) return NEWS_NONE;
    visit->command = outcome.kind;
    visit->answer = reply->answer;
    return outcome.has_failed ? NEWS_REFUSED : NEWS_DONE;
}

static VisitNews update_own_server(Visit *visit) {
    if (local_server_state(visit->server) == SERVER_ENDED) {
        visit->ending = (Disconnection){.disconnect_reason = DISCONNECT_SERVER_STOPPED};
        local_server_failure(visit->server, &visit->ending.reason);
        return end(visit, NEWS_ENDED);
    }
    ServerReply reply;
    VisitNews news =
        local_server_take_reply(visit->server, &reply) ? hear_reply(visit, &reply) : NEWS_NONE;
    const char *line = command_queue_take(&visit->commands);
    if (line) local_server_send(visit->server, line);
    return news;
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
    uint32_t disconnect_reason = visit->ending.disconnect_reason;
    bool has_own_stopped = visit->is_hosting && disconnect_reason == DISCONNECT_SERVER_STOPPED;
    if (has_own_stopped || !rejoin_begin(&visit->rejoin, disconnect_reason, now))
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
    Disconnection ending;
    ClientState state = link_state(visit->attempt, &ending);
    if (state == CLIENT_JOINING) return NEWS_NONE;
    if (state == CLIENT_PLAYING) return enter(visit, NEWS_REJOINED);

    link_close(visit->attempt);
    visit->attempt = NULL;
    if (ending.disconnect_reason != DISCONNECT_NONE)
        visit->ending = ending;  // no answer is no news
    return rejoin_continue(&visit->rejoin, ending.disconnect_reason, now) ? NEWS_NONE
                                                                          : end(visit, NEWS_ENDED);
}

VisitNews visit_update(Visit *visit, Nanoseconds now) {
    VisitNews news = visit_is_on_own_server(visit) ? update_own_server(visit) : NEWS_NONE;
    if (news != NEWS_NONE) return news;
    switch (visit->state) {
    case VISIT_STARTING: return update_starting(visit);
    case VISIT_JOINING: return update_joining(visit);
    case VISIT_PLAYING: return update_playing(visit, now);
    case VISIT_REJOINING: return update_rejoining(visit, now);
    case VISIT_NONE: break;
    }
    return NEWS_NONE;
}
