#include "tests/gate/porch.h"

#include "common/base/memory.h"

Porch *porch_create(GateConfig config) {
    Porch *porch = memory_allocate(1, sizeof *porch);
    porch->rig = rig_from(wall_scene(), (SessionsConfig){.max_players = MAX_PLAYERS}, 1);
    porch->gate = gate_create(porch->rig->sessions, &config);
    return porch;
}

void porch_destroy(Porch *porch) {
    for (size_t i = 0; i < COUNT_OF(porch->callers); i++)
        if (porch->callers[i].session) porch_hang_up(porch, &porch->callers[i]);
    gate_destroy(porch->gate);
    rig_destroy(porch->rig);
    array_free(&porch->outbox);
    free(porch);
}

Caller *porch_call(Porch *porch, uint32_t address, const char *password, LinkFaults faults) {
    Rig *rig = porch->rig;
    uint32_t peer = 0;
    while (porch->callers[peer].session) peer++;
    uint8_t seed[SEED_BYTES];
    for (size_t i = 0; i < sizeof seed; i++) seed[i] = (uint8_t)random_bits(&rig->random);

    Caller *caller = &porch->callers[peer];
    caller->peer = peer;
    caller->session = client_session_create(NULL, rig->now);
    caller->gate = client_gate_create(caller->session, password, seed);
    caller->up = (BadLink){.faults = faults, .random = {random_bits(&rig->random)}};
    caller->down = (BadLink){.faults = faults, .random = {random_bits(&rig->random)}};
    gate_connect(porch->gate, peer, address, rig->now, &porch->outbox);
    return caller;
}

void porch_hang_up(Porch *porch, Caller *caller) {
    gate_disconnect(porch->gate, caller->peer);
    client_gate_destroy(caller->gate);
    client_session_destroy(caller->session);
    bad_link_free(&caller->up);
    bad_link_free(&caller->down);
    *caller = (Caller){0};
}

void porch_deliver(Porch *porch, const Caller *caller, const Datagram *datagram) {
    gate_receive(porch->gate, caller->peer, datagram->bytes, datagram->size, porch->rig->now,
                 &porch->outbox);
}

static void transmit(Rig *rig, BadLink *link, Datagram *datagram, bool is_from_server) {
    if (!rig->tap || rig->tap(rig->tap_context, datagram, is_from_server))
        bad_link_send(link, datagram, rig->now);
}

static void run_caller(Porch *porch, Caller *caller) {
    Rig *rig = porch->rig;
    for (Datagram datagram; bad_link_receive(&caller->down, rig->now, &datagram);)
        client_gate_receive(caller->gate, datagram.bytes, datagram.size, rig->now);
    client_gate_update(caller->gate, rig->now, &rig->outbox);
    for (size_t i = 0; i < rig->outbox.count; i++) {
        caller->last_sent = rig->outbox.items[i];
        transmit(rig, &caller->up, &rig->outbox.items[i], false);
    }
    array_clear(&rig->outbox);
    for (Datagram datagram; bad_link_receive(&caller->up, rig->now, &datagram);)
        porch_deliver(porch, caller, &datagram);
}

static void run_server(Porch *porch) {
    Rig *rig = porch->rig;
    Outbox *outbox = &porch->outbox;
    gate_update(porch->gate, rig->now, outbox);
    array_clear(&rig->commands);
    sessions_take_commands(rig->sessions, &rig->game, &rig->commands);
    game_step(&rig->game, &rig->commands);
    Showing showing = showing_of(&rig->game);
    sessions_show(rig->sessions, &showing, rig->now, outbox);
    sessions_send(rig->sessions, 0, outbox);
    gate_seal(porch->gate, outbox);
    for (size_t i = 0; i < outbox->count; i++) {
        Datagram *datagram = &outbox->items[i];
        Caller *caller = &porch->callers[datagram->peer];
        if (!caller->session) continue;
        if (datagram->farewell == FAREWELL_NONE) {
            transmit(rig, &caller->down, datagram, true);
        } else {
            caller->farewell = datagram->farewell;
            client_session_disconnected(caller->session, datagram->farewell);
        }
    }
    array_clear(outbox);
}

void porch_run(Porch *porch, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < COUNT_OF(porch->callers); i++)
            if (porch->callers[i].session) run_caller(porch, &porch->callers[i]);
        run_server(porch);
        porch->rig->now += porch->rig->tick_length;
    }
}

Farewell porch_settle(Porch *porch, Caller *caller) {
    for (int tick = 0; !caller->farewell && client_session_state(caller->session) != CLIENT_PLAYING;
         tick++) {
        assert_true(tick < SECONDS(4 * CONNECT_TIMEOUT_SECONDS));
        porch_run(porch, 1);
    }
    return caller->farewell;
}

Farewell porch_visit(Porch *porch, uint32_t address, const char *password) {
    Caller *caller = porch_call(porch, address, password, GOOD_LINK);
    Farewell farewell = porch_settle(porch, caller);
    porch_hang_up(porch, caller);
    return farewell;
}
