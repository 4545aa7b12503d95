#include "tests/admission/harness.h"

#include "common/base/memory.h"

Harness *harness_create(AdmissionConfig config) {
    Harness *harness = memory_allocate(1, sizeof *harness);
    harness->rig = rig_from(wall_scene(), (SessionsConfig){.max_players = MAX_PLAYERS}, 1);
    harness->admission = admission_create(harness->rig->sessions, &config);
    return harness;
}

void harness_destroy(Harness *harness) {
    for (size_t i = 0; i < COUNT_OF(harness->callers); i++)
        if (harness->callers[i].session) harness_hang_up(harness, &harness->callers[i]);
    admission_destroy(harness->admission);
    rig_destroy(harness->rig);
    array_free(&harness->outbox);
    free(harness);
}

Caller *harness_call(Harness *harness, uint32_t address, const char *password, LinkFaults faults) {
    Rig *rig = harness->rig;
    uint32_t peer = 0;
    while (harness->callers[peer].session) peer++;

    Caller *caller = &harness->callers[peer];
    caller->peer = peer;
    caller->session = client_session_create(NULL, rig->now);
    caller->admission = secure_channel_create(caller->session, password);
    caller->up = (SimulatedLink){.faults = faults, .random = {random_bits(&rig->random)}};
    caller->down = (SimulatedLink){.faults = faults, .random = {random_bits(&rig->random)}};
    admission_connect(harness->admission, peer, address, rig->now, &harness->outbox);
    return caller;
}

void harness_hang_up(Harness *harness, Caller *caller) {
    admission_disconnect(harness->admission, caller->peer);
    secure_channel_destroy(caller->admission);
    client_session_destroy(caller->session);
    simulated_link_free(&caller->up);
    simulated_link_free(&caller->down);
    *caller = (Caller){0};
}

void harness_deliver(Harness *harness, const Caller *caller, const Datagram *datagram) {
    admission_receive(harness->admission, caller->peer, datagram->bytes, datagram->size,
                      harness->rig->now, &harness->outbox);
}

static void transmit(Rig *rig, SimulatedLink *link, Datagram *datagram, bool is_from_server) {
    if (!rig->tap || rig->tap(rig->tap_context, datagram, is_from_server))
        simulated_link_send(link, datagram, rig->now);
}

static void run_caller(Harness *harness, Caller *caller) {
    Rig *rig = harness->rig;
    for (Datagram datagram; simulated_link_receive(&caller->down, rig->now, &datagram);)
        secure_channel_receive(caller->admission, datagram.bytes, datagram.size, rig->now);
    secure_channel_update(caller->admission, rig->now, &rig->outbox);
    for (size_t i = 0; i < rig->outbox.count; i++) {
        caller->last_sent = rig->outbox.items[i];
        transmit(rig, &caller->up, &rig->outbox.items[i], false);
    }
    array_clear(&rig->outbox);
    for (Datagram datagram; simulated_link_receive(&caller->up, rig->now, &datagram);)
        harness_deliver(harness, caller, &datagram);
}

static void run_server(Harness *harness) {
    Rig *rig = harness->rig;
    Outbox *outbox = &harness->outbox;
    admission_update(harness->admission, rig->now, outbox);
    array_clear(&rig->commands);
    sessions_take_commands(rig->sessions, &rig->game, &rig->commands);
    game_step(&rig->game, &rig->commands);
    TickResult tick_result = tick_result_of(&rig->game);
    sessions_replicate(rig->sessions, &tick_result, rig->now, outbox);
    sessions_send(rig->sessions, 0, outbox);
    admission_encrypt(harness->admission, outbox);
    for (size_t i = 0; i < outbox->count; i++) {
        Datagram *datagram = &outbox->items[i];
        Caller *caller = &harness->callers[datagram->peer];
        if (!caller->session) continue;
        if (datagram->disconnect_reason == DISCONNECT_NONE) {
            transmit(rig, &caller->down, datagram, true);
        } else {
            caller->disconnect_reason = datagram->disconnect_reason;
            client_session_disconnected(caller->session, datagram->disconnect_reason);
        }
    }
    array_clear(outbox);
}

void harness_run(Harness *harness, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < COUNT_OF(harness->callers); i++)
            if (harness->callers[i].session) run_caller(harness, &harness->callers[i]);
        run_server(harness);
        harness->rig->now += harness->rig->tick_length;
    }
}

DisconnectReason harness_settle(Harness *harness, Caller *caller) {
    for (int tick = 0;
         !caller->disconnect_reason && client_session_state(caller->session) != CLIENT_PLAYING;
         tick++) {
        assert_true(tick < SECONDS(4 * CONNECT_TIMEOUT_SECONDS));
        harness_run(harness, 1);
    }
    return caller->disconnect_reason;
}

DisconnectReason harness_visit(Harness *harness, uint32_t address, const char *password) {
    Caller *caller = harness_call(harness, address, password, GOOD_LINK);
    DisconnectReason disconnect_reason = harness_settle(harness, caller);
    harness_hang_up(harness, caller);
    return disconnect_reason;
}
