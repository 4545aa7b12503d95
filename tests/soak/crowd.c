#include "tests/soak/crowd.h"

#include <stdio.h>

#include "common/base/memory.h"

#define FIRST_ADDRESS UINT32_C(0x0a000001)  // only ever a number: nothing is sent anywhere
#define CHAT_CHANCE 0.002f                  // in each tick

static const LinkFaults SOUND_LINK = {.lag = 60, .jitter = 5}, DARK_LINK = {.loss = 100};

static void fill_with_random(uint8_t *bytes, size_t size, Random *random) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_bits(random);
}

static double between(Crowd *crowd, float low, float high) {
    return (double)random_between(&crowd->random, low, high);
}

static bool one_in(Crowd *crowd, uint32_t count) {
    return random_below(&crowd->random, count) == 0;
}

void crowd_start(Crowd *crowd, uint32_t guests) {
    crowd->guest_count = guests;
    for (uint32_t i = 0; i < guests; i++) {
        Guest *guest = &crowd->guests[i];
        snprintf(guest->identity.name.text, sizeof guest->identity.name.text, "player %u", i + 1);
        guest->is_regular = i % 4 == 0;
        guest->next_incident_at = crowd->now + time_from_seconds(between(crowd, 0, 1));
    }
}

// ---- Coming and going ----

/// The client is gone, and the server is not told.
static void end_client(Guest *guest) {
    secure_channel_destroy(guest->channel);
    client_session_destroy(guest->session);
    *guest = (Guest){.identity = guest->identity,
                     .is_regular = guest->is_regular,
                     .next_incident_at = guest->next_incident_at};
}

static void leave(Crowd *crowd, Guest *guest) {
    admission_disconnect(crowd->admission, guest->peer);
    peer_link_close(&crowd->links[guest->peer]);
    end_client(guest);
}

void crowd_free(Crowd *crowd) {
    for (uint32_t i = 0; i < crowd->guest_count; i++) end_client(&crowd->guests[i]);
    for (size_t peer = 0; peer < COUNT_OF(crowd->links); peer++)
        peer_link_close(&crowd->links[peer]);
    array_free(&crowd->outbox);
}

static double choose_fire_rate(Crowd *crowd) {
    return crowd->is_calm ? 0 : crowd->fire_rate * between(crowd, 0.25f, 1.75f);
}

static void join(Crowd *crowd, Guest *guest, Outbox *server_outbox) {
    uint8_t *token = guest->identity.token;
    if (token[0] != 0 && one_in(crowd, 2)) {
        crowd->counts.returns++;
    } else {
        fill_with_random(token, TOKEN_BYTES, &crowd->random);
        token[0] |= 1;
    }
    guest->session = client_session_create(&guest->identity, crowd->now);
    guest->channel = secure_channel_create(guest->session, CROWD_PASSWORD);
    BotConfig config = {.fire_rate = choose_fire_rate(crowd), .fire_for = 1e9};
    guest->bot = bot_create(config, random_bits(&crowd->random));

    guest->peer = 0;
    while (crowd->links[guest->peer].is_open) guest->peer++;
    peer_link_open(&crowd->links[guest->peer], guest->identity.name, &crowd->random);
    peer_link_set_faults(&crowd->links[guest->peer], SOUND_LINK, SOUND_LINK);
    uint32_t address = FIRST_ADDRESS + (uint32_t)(crowd->counts.joins++ % 4096);
    admission_connect(crowd->admission, guest->peer, address, crowd->now, server_outbox);
}

/// One who vanishes holds a place until the server gives up, and nobody should find it full.
static bool has_room_to_vanish(const Crowd *crowd) {
    uint32_t places = crowd->guest_count;
    for (size_t peer = 0; peer < COUNT_OF(crowd->links); peer++)
        places += crowd->links[peer].is_open;
    for (uint32_t i = 0; i < crowd->guest_count; i++) places -= crowd->guests[i].session != NULL;
    return places < MAX_PLAYERS;
}

// ---- Random incidents ----

static LinkFaults choose_faults(Crowd *crowd) {
    float worst = one_in(crowd, 4) ? 1 : 0.2f;
    LinkFaults faults;  // one at a time, since an initialiser's order is the compiler's choice
    faults.lag = between(crowd, 0, 500 * worst);
    faults.jitter = between(crowd, 0, 100 * worst);
    faults.loss = between(crowd, 0, 40 * worst);
    faults.duplicates = between(crowd, 0, 20 * worst);
    return faults;
}

/// Most are short, and some outlast the patience of both sides.
static double choose_outage(Crowd *crowd, Guest *guest) {
    bool is_long = !guest->is_regular && one_in(crowd, 4);
    guest->was_cut_off |= is_long;
    return between(crowd, 0.1f, is_long ? 1.5f * SILENCE_TIMEOUT_SECONDS : 3);
}

/// Returns the seconds until the next.
static double cause_incident(Crowd *crowd, Guest *guest) {
    PeerLink *link = &crowd->links[guest->peer];
    LinkFaults up = choose_faults(crowd), down = choose_faults(crowd);
    bool was_out = guest->is_stalled || link->ways[UP].carrier.faults.loss == DARK_LINK.loss
                   || link->ways[DOWN].carrier.faults.loss == DARK_LINK.loss;
    peer_link_set_faults(link, up, down);
    guest->is_stalled = false;

    enum { LEAVE, VANISH, STALL, BLACKOUT, INCIDENT_COUNT = 10 };
    uint32_t incident = was_out ? INCIDENT_COUNT : random_below(&crowd->random, INCIDENT_COUNT);
    if (incident == STALL) {
        crowd->counts.stalls++;
        guest->is_stalled = true;
        return choose_outage(crowd, guest);
    }
    if (incident == BLACKOUT) {
        crowd->counts.blackouts++;
        uint32_t spared = random_below(&crowd->random, DIRECTION_COUNT + 1);
        peer_link_set_faults(link, spared == UP ? up : DARK_LINK,
                             spared == DOWN ? down : DARK_LINK);
        return choose_outage(crowd, guest);
    }
    if (guest->is_regular || incident > VANISH) return between(crowd, 1, 8);
    if (incident == VANISH && has_room_to_vanish(crowd)) {
        crowd->counts.vanishes++;
        end_client(guest);
    } else {
        crowd->counts.leaves++;
        leave(crowd, guest);
    }
    return between(crowd, 0, 4);
}

void crowd_begin_storm(Crowd *crowd, double fire_rate) {
    crowd->is_calm = false;
    crowd->fire_rate = fire_rate;
    for (Guest *guest = crowd->guests; guest < crowd->guests + crowd->guest_count; guest++) {
        if (!guest->session) continue;
        guest->was_cut_off = false;
        guest->bot.config.fire_rate = choose_fire_rate(crowd);
        guest->bot.fire_at = guest->next_incident_at =
            crowd->now + time_from_seconds(between(crowd, 0, 2));
    }
}

void crowd_begin_calm(Crowd *crowd) {
    crowd->is_calm = true;
    for (Guest *guest = crowd->guests; guest < crowd->guests + crowd->guest_count; guest++) {
        guest->is_stalled = false;
        guest->bot.config.fire_rate = 0;
        if (guest->session)
            peer_link_set_faults(&crowd->links[guest->peer], SOUND_LINK, SOUND_LINK);
    }
}

// ---- A tick ----

void crowd_arrive(Crowd *crowd, Nanoseconds now, Outbox *server_outbox) {
    crowd->now = now;
    for (Guest *guest = crowd->guests; guest < crowd->guests + crowd->guest_count; guest++) {
        bool is_due = now >= guest->next_incident_at;
        if (!guest->session && (is_due || crowd->is_calm))
            join(crowd, guest, server_outbox);
        else if (is_due && !crowd->is_calm)
            guest->next_incident_at = now + time_from_seconds(cause_incident(crowd, guest));
    }
    for (uint32_t peer = 0; peer < COUNT_OF(crowd->links); peer++) {
        PeerLink *link = &crowd->links[peer];
        if (!link->is_open) continue;
        peer_link_begin_tick(link, crowd->findings->tick);
        for (Datagram datagram; simulated_link_receive(&link->ways[UP].carrier, now, &datagram);)
            admission_receive(crowd->admission, peer, datagram.bytes, datagram.size, now,
                              server_outbox);
    }
}

static void send_over(Crowd *crowd, PeerLink *link, Way way, const Datagram *datagram) {
    peer_link_send(link, way, datagram, crowd->now, crowd->findings);
    uint64_t *fullest = &crowd->counts.fullest_second[way];
    if (link->ways[way].second > *fullest) *fullest = link->ways[way].second;
}

/// Only silence may end a connection, and only after a long outage or while joining.
static void lose_connection(Crowd *crowd, Guest *guest, DisconnectReason disconnect_reason) {
    bool is_silence =
        disconnect_reason == DISCONNECT_SILENCE || disconnect_reason == DISCONNECT_NONE;
    client_session_disconnected(guest->session, disconnect_reason);
    if (!is_silence || (crowd->links[guest->peer].has_joined && !guest->was_cut_off))
        findings_add(crowd->findings, CHECK_CONNECTION, "%s lost a working connection: %s",
                     guest->identity.name.text, client_session_ending(guest->session));
    crowd->counts.timeouts++;
    leave(crowd, guest);
}

void crowd_transmit(Crowd *crowd, Outbox *server_outbox) {
    for (size_t i = 0; i < server_outbox->count; i++) {
        const Datagram *datagram = &server_outbox->items[i];
        PeerLink *link = &crowd->links[datagram->peer];
        if (!link->is_open) continue;
        if (datagram->disconnect_reason == DISCONNECT_NONE) {
            send_over(crowd, link, DOWN, datagram);
            continue;
        }
        // The transport repeats a disconnection until it is heard.
        for (Guest *guest = crowd->guests; guest < crowd->guests + crowd->guest_count; guest++)
            if (guest->session && guest->peer == datagram->peer)
                lose_connection(crowd, guest, datagram->disconnect_reason);
        peer_link_close(link);
    }
    array_clear(server_outbox);
}

static void chat(Crowd *crowd, const Guest *guest) {
    for (ChatLine line; client_session_take_chat(guest->session, &line);)
        crowd->counts.lines_heard++;
    if (crowd->is_calm || between(crowd, 0, 1) >= (double)CHAT_CHANCE) return;
    char text[MAX_LINE_BYTES + 20] = "";
    fill_with_random((uint8_t *)text, random_below(&crowd->random, sizeof text), &crowd->random);
    crowd->counts.lines_said += client_session_say(guest->session, text);
}

static void play(Crowd *crowd, Guest *guest) {
    PeerLink *link = &crowd->links[guest->peer];
    ClientStats before = client_session_stats(guest->session);
    for (Datagram datagram;
         simulated_link_receive(&link->ways[DOWN].carrier, crowd->now, &datagram);)
        secure_channel_receive(guest->channel, datagram.bytes, datagram.size, crowd->now);
    bot_play(&guest->bot, guest->session, crowd->now);
    chat(crowd, guest);
    secure_channel_update(guest->channel, crowd->now, &crowd->outbox);
    for (size_t i = 0; i < crowd->outbox.count; i++)
        send_over(crowd, link, UP, &crowd->outbox.items[i]);
    array_clear(&crowd->outbox);

    ClientStats after = client_session_stats(guest->session);
    link->shots_sent = after.shots_sent;
    crowd->counts.shots_sent += after.shots_sent - before.shots_sent;
    crowd->counts.shots_refused += after.shots_refused - before.shots_refused;
    peer_link_check_shots(link, after, false, crowd->findings);
    if (client_session_state(guest->session) == CLIENT_ENDED)
        lose_connection(crowd, guest, DISCONNECT_NONE);
}

void crowd_play(Crowd *crowd) {
    for (Guest *guest = crowd->guests; guest < crowd->guests + crowd->guest_count; guest++)
        if (guest->session && !guest->is_stalled) play(crowd, guest);
}
