#include "client/connection/manager.h"

#include <stdio.h>

#include "common/system/entropy.h"

enum { ADMIN_PASSWORD_BYTES = 16 };

void manager_leave(ConnectionManager *manager) {
    connection_close(manager->connection);
    connection_close(manager->attempt);
    manager->connection = manager->attempt = NULL;
    if (manager->server) local_server_stop(manager->server);
    secret_wipe(&manager->commands, sizeof manager->commands);
    manager->state = CONNECTION_OFFLINE;
}

void manager_dispose(ConnectionManager *manager) {
    manager_leave(manager);
    local_server_destroy(manager->server);
    secret_wipe(manager, sizeof *manager);
}

static Password random_password(void) {
    uint8_t bytes[ADMIN_PASSWORD_BYTES];
    entropy_fill(bytes, sizeof bytes);
    Password password = {0};
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(password.text + 2 * i, 3, "%02x", bytes[i]);
    return password;
}

void manager_host(ConnectionManager *manager, const HostingOptions *hosting) {
    manager_leave(manager);
    manager->is_hosting = true;
    manager->hosting = *hosting;
    if (!hosting->admin_password.text[0]) manager->hosting.admin_password = random_password();
    manager->server = local_server_start(&manager->hosting, manager->server);
    manager->hosting.scene = NULL;
    manager->state = CONNECTION_STARTING;
}

bool manager_is_on_own_server(const ConnectionManager *manager) {
    return manager->is_hosting && manager->state > CONNECTION_STARTING;
}

bool manager_command(ConnectionManager *manager, const ServerCommand *commands, size_t count) {
    return manager_is_on_own_server(manager)
           && command_queue_add(&manager->commands, commands, count);
}

static void set_address(ConnectionManager *manager, Address address) {
    manager->address = address;
    snprintf(manager->address_text, sizeof manager->address_text, "%s:%d", address.host,
             address.port);
}

// A token is for one server, or its host could take the player's place on another.
static void begin_joining(ConnectionManager *manager, Address address, Password password) {
    set_address(manager, address);
    manager->joining.password = password;
    manager->joining.least_trust = TRUST_NONE;
    entropy_fill(manager->joining.token, sizeof manager->joining.token);
    manager->attempt = connection_start(&manager->address, &manager->joining);
    manager->state = CONNECTION_JOINING;
}

void manager_join(ConnectionManager *manager, const Address *address, const Password *password) {
    manager_leave(manager);
    manager->is_hosting = false;
    begin_joining(manager, *address, *password);
}

void manager_retry(ConnectionManager *manager, const Password *password) {
    manager_join(manager, &manager->address, password ? password : &manager->joining.password);
}

static ManagerEvent end(ConnectionManager *manager, ManagerEvent event) {
    manager_leave(manager);
    return event;
}

static ManagerEvent update_starting(ConnectionManager *manager) {
    LocalServerState state = local_server_state(manager->server);
    if (state == SERVER_STARTING) return MANAGER_NO_EVENT;
    ServerReply first;
    if (state == SERVER_ENDED || !local_server_take_reply(manager->server, &first))
        return end(manager, MANAGER_CANNOT_HOST);
    manager->listening = first.listening;
    begin_joining(manager, listening_own_address(&manager->listening),
                  manager->hosting.admin_password);
    return MANAGER_LISTENING;
}

static ManagerEvent on_reply(ConnectionManager *manager, const ServerReply *reply) {
    CommandOutcome outcome = {.is_last = true};
    const char *answer = reply->is_answer ? reply->answer.message : NULL;
    bool was_awaited = command_queue_on_reply(&manager->commands, answer, &outcome);
    if (!answer) {
        manager->listening = reply->listening;
        set_address(manager, listening_own_address(&manager->listening));
        return outcome.is_last ? MANAGER_ACCESS_CHANGED : MANAGER_NO_EVENT;
    }
    if (!was_awaited || !outcome.has_failed) return MANAGER_NO_EVENT;
    manager->command = outcome.kind;
    manager->answer = reply->answer;
    return MANAGER_COMMAND_FAILED;
}

static ManagerEvent update_own_server(ConnectionManager *manager) {
    if (local_server_state(manager->server) == SERVER_ENDED) {
        manager->disconnection = (Disconnection){.disconnect_reason = DISCONNECT_SERVER_STOPPED};
        local_server_failure(manager->server, &manager->disconnection.reason);
        return end(manager, MANAGER_ENDED);
    }
    ServerReply reply;
    ManagerEvent event = local_server_take_reply(manager->server, &reply)
                             ? on_reply(manager, &reply)
                             : MANAGER_NO_EVENT;
    const char *line = command_queue_take(&manager->commands);
    if (line) local_server_send(manager->server, line);
    return event;
}

static ManagerEvent enter(ConnectionManager *manager, ManagerEvent event) {
    connection_close(manager->connection);
    manager->connection = manager->attempt;
    manager->attempt = NULL;
    connection_lock(manager->connection);
    manager->joining.least_trust = secure_channel_trust(connection_channel(manager->connection));
    connection_unlock(manager->connection);
    manager->state = CONNECTION_PLAYING;
    return event;
}

static ManagerEvent update_joining(ConnectionManager *manager) {
    ClientState state = connection_state(manager->attempt, &manager->disconnection);
    if (state == CLIENT_JOINING) return MANAGER_NO_EVENT;
    return state == CLIENT_PLAYING ? enter(manager, MANAGER_JOINED) : end(manager, MANAGER_ENDED);
}

static ManagerEvent update_playing(ConnectionManager *manager, Nanoseconds now) {
    if (connection_state(manager->connection, &manager->disconnection) != CLIENT_ENDED)
        return MANAGER_NO_EVENT;
    uint32_t disconnect_reason = manager->disconnection.disconnect_reason;
    bool has_own_stopped = manager->is_hosting && disconnect_reason == DISCONNECT_SERVER_STOPPED;
    if (has_own_stopped || !rejoin_begin(&manager->rejoin, disconnect_reason, now))
        return end(manager, MANAGER_ENDED);
    manager->state = CONNECTION_REJOINING;
    return MANAGER_LOST;
}

static ManagerEvent update_rejoining(ConnectionManager *manager, Nanoseconds now) {
    if (!manager->attempt) {
        if (now >= manager->rejoin.next_try_at)
            manager->attempt = connection_start(&manager->address, &manager->joining);
        return MANAGER_NO_EVENT;
    }
    Disconnection disconnection;
    ClientState state = connection_state(manager->attempt, &disconnection);
    if (state == CLIENT_JOINING) return MANAGER_NO_EVENT;
    if (state == CLIENT_PLAYING) return enter(manager, MANAGER_REJOINED);

    connection_close(manager->attempt);
    manager->attempt = NULL;
    if (disconnection.disconnect_reason != DISCONNECT_NONE)
        manager->disconnection = disconnection;  // silence keeps the earlier reason
    return rejoin_continue(&manager->rejoin, disconnection.disconnect_reason, now)
               ? MANAGER_NO_EVENT
               : end(manager, MANAGER_ENDED);
}

ManagerEvent manager_update(ConnectionManager *manager, Nanoseconds now) {
    ManagerEvent event =
        manager_is_on_own_server(manager) ? update_own_server(manager) : MANAGER_NO_EVENT;
    if (event != MANAGER_NO_EVENT) return event;
    switch (manager->state) {
    case CONNECTION_STARTING: return update_starting(manager);
    case CONNECTION_JOINING: return update_joining(manager);
    case CONNECTION_PLAYING: return update_playing(manager, now);
    case CONNECTION_REJOINING: return update_rejoining(manager, now);
    case CONNECTION_OFFLINE: break;
    }
    return MANAGER_NO_EVENT;
}
