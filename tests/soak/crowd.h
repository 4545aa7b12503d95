// The soak's players, and the faulty network between them and the server's admission.
#pragma once

#include "client/bot/bot.h"
#include "client/connection/secure_channel.h"
#include "server/session/admission/admission.h"
#include "tests/soak/peer_link.h"

#define CROWD_PASSWORD "let us in"

typedef struct {
    Identity identity;
    bool is_regular;  // never chooses to go, so that some connections grow old
    Nanoseconds next_incident_at;

    ClientSession *session;  // NULL while away; the rest is then unused
    SecureChannel *channel;
    Bot bot;
    uint32_t peer;
    bool is_stalled;   // runs no code, while what is sent to it piles up
    bool was_cut_off;  // has had reason to time out, since it was last seen to be well
} Guest;

typedef struct {
    uint64_t joins, returns, leaves, vanishes, timeouts, stalls, blackouts;
    uint64_t shots_sent, shots_refused, lines_said, lines_heard;
    uint64_t fullest_second[DIRECTION_COUNT];  // bytes on one link
} CrowdCounts;

typedef struct {
    Admission *admission;
    Findings *findings;
    Random random;
    Nanoseconds now;
    bool is_calm;      // everyone is present, on a sound link, and holds fire
    double fire_rate;  // each guest's mean, in shots a second

    Guest guests[MAX_PLAYERS];
    uint32_t guest_count;
    PeerLink links[MAX_PLAYERS + SPARE_PEERS];  // by peer
    CrowdCounts counts;
    Outbox outbox;
} Crowd;

/// `crowd` is zero but for its first four fields. It borrows the admission and the findings.
void crowd_start(Crowd *crowd, uint32_t guests);
void crowd_free(Crowd *crowd);

void crowd_begin_storm(Crowd *crowd, double fire_rate);
void crowd_begin_calm(Crowd *crowd);

/// One tick is these three in order. First guests come, go and change their links, and the
/// admission is given what has arrived. Then its outbox is sent and cleared, and last the guests
/// play.
void crowd_arrive(Crowd *crowd, Nanoseconds now, Outbox *server_outbox);
void crowd_transmit(Crowd *crowd, Outbox *server_outbox);
void crowd_play(Crowd *crowd);

static inline bool guest_is_playing(const Guest *guest) {
    return guest->session && client_session_state(guest->session) == CLIENT_PLAYING;
}
