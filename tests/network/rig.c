#include "tests/network/rig.h"

#include "common/base/memory.h"

Rig *rig_create(const Scene *scene, SessionsConfig config, uint64_t seed) {
    Rig *rig = memory_allocate(1, sizeof *rig);
    Error error;
    if (!game_create(&rig->game, scene, (GameOptions){.threads = 1}, &error))
        exit((int)error_report(&error, EXIT_STATUS_FAILED));
    if (config.max_players == 0) config.max_players = DEFAULT_MAX_PLAYERS;
    if (config.kbit_s == 0) config.kbit_s = DEFAULT_BANDWIDTH_KBIT_S;
    rig->sessions = sessions_create(&rig->game, config);
    rig->tick_length = time_from_ticks(1) + 1;  // rounded up, so that 60 are a full second
    rig->random.state = seed;
    return rig;
}

void rig_destroy(Rig *rig) {
    for (size_t i = 0; i < COUNT_OF(rig->clients); i++) rig_leave(rig, &rig->clients[i]);
    sessions_destroy(rig->sessions);
    game_destroy(&rig->game);
    array_free(&rig->commands);
    array_free(&rig->outbox);
    free(rig);
}

RigClient *rig_join(Rig *rig, LinkFaults faults) {
    return rig_join_as(rig, faults, NULL);
}

RigClient *rig_join_as(Rig *rig, LinkFaults faults, const Identity *identity) {
    uint32_t peer = 0;
    while (rig->clients[peer].session) peer++;
    RigClient *client = &rig->clients[peer];
    client->session = client_session_create(identity, rig->now);
    client->up.random.state = random_bits(&rig->random);
    client->down.random.state = random_bits(&rig->random);
    rig_set_faults(client, faults);
    sessions_connect(rig->sessions, peer, rig->now);
    return client;
}

RigClient *rig_join_bot(Rig *rig, LinkFaults faults, BotConfig config) {
    RigClient *client = rig_join(rig, faults);
    client->bot = bot_create(config, random_bits(&rig->random));
    client->is_bot = true;
    return client;
}

void rig_leave(Rig *rig, RigClient *client) {
    sessions_disconnect(rig->sessions, (uint32_t)(client - rig->clients));
    client_session_destroy(client->session);
    simulated_link_free(&client->up);
    simulated_link_free(&client->down);
    *client = (RigClient){0};
}

void rig_set_faults(RigClient *client, LinkFaults faults) {
    client->up.faults = client->down.faults = faults;
}

static void meter_add(Meter *meter, uint64_t tick, uint32_t bytes) {
    meter->total += bytes;
    meter->recent[tick % TICKS_PER_SECOND] += bytes;
    uint32_t second = 0;
    for (size_t i = 0; i < TICKS_PER_SECOND; i++) second += meter->recent[i];
    if (second > meter->fullest_second) meter->fullest_second = second;
}

static void transmit(Rig *rig, RigClient *client, Datagram *datagram, bool is_from_server) {
    meter_add(is_from_server ? &client->down_meter : &client->up_meter, rig->ticks,
              datagram->size + MESSAGE_OVERHEAD_BYTES);
    if (!rig->tap || rig->tap(rig->tap_context, datagram, is_from_server))
        simulated_link_send(is_from_server ? &client->down : &client->up, datagram, rig->now);
}

static void run_client(Rig *rig, uint32_t peer) {
    RigClient *client = &rig->clients[peer];
    for (Datagram datagram; simulated_link_receive(&client->down, rig->now, &datagram);)
        client_session_receive(client->session, datagram.bytes, datagram.size, rig->now);
    if (client->is_bot) bot_play(&client->bot, client->session, rig->now);
    client_session_update(client->session, rig->now, &rig->outbox);
    for (size_t i = 0; i < rig->outbox.count; i++) {
        rig->outbox.items[i].peer = peer;
        transmit(rig, client, &rig->outbox.items[i], false);
    }
    array_clear(&rig->outbox);
}

void rig_receive(Rig *rig) {
    for (uint32_t peer = 0; peer < COUNT_OF(rig->clients); peer++)
        for (Datagram datagram;
             simulated_link_receive(&rig->clients[peer].up, rig->now, &datagram);)
            sessions_receive(rig->sessions, peer, datagram.bytes, datagram.size, rig->now,
                             &rig->outbox);
}

void rig_begin_tick(Rig *rig) {
    rig_receive(rig);
    array_clear(&rig->commands);
    sessions_take_commands(rig->sessions, &rig->game, &rig->commands);
    game_step(&rig->game, &rig->commands);
}

void rig_replicate(Rig *rig) {
    TickResult tick_result = tick_result_of(&rig->game);
    sessions_begin_replication(rig->sessions, &tick_result, rig->now, &rig->outbox);
    sessions_build_updates(rig->sessions, 0, &rig->outbox);
}

void rig_end_tick(Rig *rig) {
    for (size_t i = 0; i < rig->outbox.count; i++) {
        Datagram *datagram = &rig->outbox.items[i];
        RigClient *client = &rig->clients[datagram->peer];
        if (!client->session) continue;
        if (datagram->disconnect_reason == DISCONNECT_NONE)
            transmit(rig, client, datagram, true);
        else  // the transport repeats a disconnection until it is heard
            client_session_disconnected(client->session, datagram->disconnect_reason);
    }
    array_clear(&rig->outbox);

    rig->now += rig->tick_length;
    rig->ticks++;
    for (uint32_t peer = 0; peer < COUNT_OF(rig->clients); peer++) {
        RigClient *client = &rig->clients[peer];
        client->up_meter.recent[rig->ticks % TICKS_PER_SECOND] = 0;
        client->down_meter.recent[rig->ticks % TICKS_PER_SECOND] = 0;
        if (client->session && !client->is_frozen) run_client(rig, peer);
    }
}

void rig_run(Rig *rig, int ticks) {
    for (int i = 0; i < ticks; i++) {
        rig_begin_tick(rig);
        rig_replicate(rig);
        rig_end_tick(rig);
    }
}

const View *rig_view(const Rig *rig, const RigClient *client) {
    return client_session_view(client->session,
                               client_session_view_tick(client->session, rig->now));
}

bool rig_has_all_arrived(const Rig *rig, const RigClient *client) {
    const View *view = rig_view(rig, client);
    size_t lacked = 0;
    for (EntityId id = 0; id < rig->game.body_count; id++)
        lacked += rig->game.entities.items[id].is_alive;
    for (size_t i = 0; i < view->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        const ShapeData *data = shape_table_find(view->shapes, &body->desc);
        if (body->id < rig->game.body_count && rig->game.entities.items[body->id].is_alive)
            lacked -= data ? shape_data_is_whole(data) : !shape_kind_has_data(body->desc.shape);
    }
    return lacked == 0;
}
