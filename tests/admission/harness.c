#include "tests/admission/harness.h"

#include "common/base/memory.h"
#include "tests/admission/fixed_keys.h"

Harness *harness_create(AdmissionConfig config) {
    fixed_keys_restart();
    Harness *harness = memory_allocate(1, sizeof *harness);
    harness->rig = rig_from(wall_scene(), (SessionsConfig){.max_players = MAX_PLAYERS}, 1);
    harness->admission = admission_create(harness->rig->sessions, &config);
    return harness;
}

void harness_destroy(Harness *harness) {
    for (size_t i = 0; i < COUNT_OF(harness->clients); i++)
        if (harness->clients[i].session) harness_disconnect(harness, &harness->clients[i]);
    admission_destroy(harness->admission);
    rig_destroy(harness->rig);
    array_free(&harness->outbox);
    free(harness);
}

HarnessClient *harness_connect(Harness *harness, uint32_t address, const char *password,
                               LinkFaults faults) {
    Rig *rig = harness->rig;
    uint32_t peer = 0;
    while (harness->clients[peer].session) peer++;

    HarnessClient *client = &harness->clients[peer];
    client->peer = peer;
    client->session = client_session_create(NULL, rig->now);
    client->channel = secure_channel_create(client->session, password);
    client->up = (SimulatedLink){.faults = faults, .random = {random_bits(&rig->random)}};
    client->down = (SimulatedLink){.faults = faults, .random = {random_bits(&rig->random)}};
    admission_connect(harness->admission, peer, address, rig->now, &harness->outbox);
    return client;
}

void harness_disconnect(Harness *harness, HarnessClient *client) {
    admission_disconnect(harness->admission, client->peer);
    secure_channel_destroy(client->channel);
    client_session_destroy(client->session);
    simulated_link_free(&client->up);
    simulated_link_free(&client->down);
    *client = (HarnessClient){0};
}

void harness_deliver(Harness *harness, const HarnessClient *client, const Datagram *datagram) {
    admission_receive(harness->admission, client->peer, datagram->bytes, datagram->size,
                      harness->rig->now, &harness->outbox);
}

static void transmit(Rig *rig, SimulatedLink *link, Datagram *datagram, bool is_from_server) {
    if (!rig->tap || rig->tap(rig->tap_context, datagram, is_from_server))
        simulated_link_send(link, datagram, rig->now);
}

static void run_client(Harness *harness, HarnessClient *client) {
    Rig *rig = harness->rig;
    for (Datagram datagram; simulated_link_receive(&client->down, rig->now, &datagram);)
        secure_channel_receive(client->channel, datagram.bytes, datagram.size, rig->now);
    secure_channel_update(client->channel, rig->now, &rig->outbox);
    for (size_t i = 0; i < rig->outbox.count; i++) {
        client->last_sent = rig->outbox.items[i];
        transmit(rig, &client->up, &rig->outbox.items[i], false);
    }
    array_clear(&rig->outbox);
    for (Datagram datagram; simulated_link_receive(&client->up, rig->now, &datagram);)
        harness_deliver(harness, client, &datagram);
}

static void run_server(Harness *harness) {
    Rig *rig = harness->rig;
    Outbox *outbox = &harness->outbox;
    admission_update(harness->admission, rig->now, outbox);
    array_clear(&rig->commands);
    sessions_take_commands(rig->sessions, &rig->game, &rig->commands);
    game_step(&rig->game, &rig->commands);
    TickResult tick_result = tick_result_of(&rig->game);
    sessions_begin_replication(rig->sessions, &tick_result, rig->now, outbox);
    sessions_build_updates(rig->sessions, 0, outbox);
    admission_encrypt(harness->admission, outbox);
    for (size_t i = 0; i < outbox->count; i++) {
        Datagram *datagram = &outbox->items[i];
        HarnessClient *client = &harness->clients[datagram->peer];
        if (!client->session) continue;
        if (datagram->disconnect_reason == DISCONNECT_NONE) {
            transmit(rig, &client->down, datagram, true);
        } else {
            client->disconnect_reason = datagram->disconnect_reason;
            client_session_disconnected(client->session, datagram->disconnect_reason);
        }
    }
    array_clear(outbox);
}

void harness_run(Harness *harness, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < COUNT_OF(harness->clients); i++)
            if (harness->clients[i].session) run_client(harness, &harness->clients[i]);
        run_server(harness);
        harness->rig->now += harness->rig->tick_length;
    }
}

DisconnectReason harness_settle(Harness *harness, HarnessClient *client) {
    for (int tick = 0;
         !client->disconnect_reason && client_session_state(client->session) != CLIENT_PLAYING;
         tick++) {
        assert_true(tick < SECONDS(4 * CONNECT_TIMEOUT_SECONDS));
        harness_run(harness, 1);
    }
    return client->disconnect_reason;
}

DisconnectReason harness_try_joining(Harness *harness, uint32_t address, const char *password) {
    HarnessClient *client = harness_connect(harness, address, password, GOOD_LINK);
    DisconnectReason disconnect_reason = harness_settle(harness, client);
    harness_disconnect(harness, client);
    return disconnect_reason;
}
