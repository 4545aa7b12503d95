#include "server/host/network.h"

#include <string.h>

#include "common/base/log.h"
#include "common/system/clock.h"
#include "server/host/console/command.h"

bool network_open(Network *network, const HostFlags *flags, Error *error) {
    network->name = name_from(flags->name);
    network->address = flags->address;
    network->password = flags->password;
    network->admin_password = flags->admin_password;
    network->max_players = (uint32_t)flags->max_players;
    network->transport =
        transport_listen(&network->address, network->max_players + SPARE_PEERS, error);
    if (!network->transport) return false;
    transport_limit_per_address(network->transport, (uint32_t)flags->max_per_address);
    return true;
}

void network_start(Network *network, const HostFlags *flags, const Game *game) {
    network->event_log = event_log_start(clock_now());
    network->sessions = sessions_create(game, (SessionsConfig){.max_players = network->max_players,
                                                               .kbit_s = (uint32_t)flags->bandwidth,
                                                               .name = network->name.text});
    senders_start(&network->senders, network->sessions, (uint32_t)game->threads);
    AdmissionConfig config = {.password = network->password.text,
                              .admin_password = network->admin_password.text,
                              .max_per_address = (uint32_t)flags->max_per_address};
    network->admission = admission_create(network->sessions, &config);
}

void network_close(Network *network) {
    transport_close(network->transport, DISCONNECT_SERVER_STOPPED);
    network->transport = NULL;
}

void network_destroy(Network *network) {
    network_close(network);
    admission_destroy(network->admission);
    if (network->sessions) senders_stop(&network->senders);
    sessions_destroy(network->sessions);
}

void network_receive(Network *network, Nanoseconds now) {
    Admission *admission = network->admission;
    Outbox *outbox = network_outbox(network);
    for (TransportEvent event; transport_poll(network->transport, &event);) {
        switch (event.kind) {
        case TRANSPORT_CONNECTED:
            admission_connect(admission, event.peer, event.address, now, outbox);
            break;
        case TRANSPORT_DISCONNECTED:
            event_log_disconnected(&network->event_log, event.peer, event.reason);
            admission_disconnect(admission, event.peer);
            break;
        case TRANSPORT_MESSAGE:
            admission_receive(admission, event.peer, event.bytes, event.size, now, outbox);
            break;
        }
    }
    admission_update(admission, now, outbox);
}

void network_take_snapshot(Network *network, const TickResult *result, Nanoseconds now) {
    network_receive(network, now);
    sessions_begin_replication(network->sessions, result, now, network_outbox(network));
}

static void send_outbox(Network *network, Outbox *outbox, Nanoseconds now) {
    admission_encrypt(network->admission, outbox);
    for (size_t i = 0; i < outbox->count; i++) {
        const Datagram *datagram = &outbox->items[i];
        if (datagram->disconnect_reason != DISCONNECT_NONE)
            event_log_dismissed(&network->event_log, datagram->peer,
                                admission_address(network->admission, datagram->peer),
                                datagram->disconnect_reason, !network->password.text[0], now);
        transport_send(network->transport, datagram);
    }
    array_clear(outbox);
}

void network_send(Network *network, Nanoseconds now) {
    for (uint32_t i = 0; i < network->senders.count; i++)
        send_outbox(network, &network->senders.items[i].outbox, now);
    transport_flush(network->transport);
}

bool network_take_event(Network *network, SessionEvent *event, Nanoseconds now) {
    if (!sessions_take_event(network->sessions, event)) return false;
    SessionEvent logged = *event;
    if (event->kind == SESSION_COMMAND) command_hide_secret(logged.line.text);
    event_log_event(&network->event_log, &logged,
                    admission_address(network->admission, event->info.peer), now);
    return true;
}

void network_name_scene(Network *network, const char *path) {
    const char *slash = strrchr(path, '/');
    network->scene_name = name_from(slash ? slash + 1 : path);
    sessions_set_scene_name(network->sessions, network->scene_name.text);
}

void network_advertise(Network *network, Mode mode) {
    beacon_set(&network->beacon, network->transport,
               &(ServerStatus){.name = network->name,
                               .scene = network->scene_name,
                               .mode = mode,
                               .players = sessions_stats(network->sessions).players,
                               .max_players = network->max_players,
                               .has_password = network->password.text[0] != '\0'});
}

void network_log_address(const Network *network, const Game *game) {
    log_always("listening on %s:%u with %u bodies, %s", network->address.host,
               network->address.port, game->body_count,
               network->password.text[0] ? "for those with the password" : "for anyone");
}
