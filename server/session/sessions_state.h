// What the Sessions hold, for the files that make them up.
#pragma once

#include <stdatomic.h>

#include "server/session/player.h"
#include "server/session/sessions.h"

typedef struct {
    bool is_connected, is_admin;
    Nanoseconds connected_at;
    Player *player;  // once it has asked to join
} Peer;

struct Sessions {
    SessionsConfig config;
    SessionsStats stats;
    Mirror mirror;
    Impacts impacts;
    Instruments *instruments;
    uint16_t world_number;
    Roster roster;
    Peer peers[MAX_PLAYERS + SPARE_PEERS];
    Player *players[MAX_PLAYERS];

    SessionEvent events[KEPT_EVENTS];  // by number
    uint64_t events_taken, events_added;

    bool has_ticked;
    Nanoseconds ticked_at;
    double tick_seconds;  // the recent mean time from one tick to the next

    Message message;          // scratch, for receiving and for welcomes
    atomic_uint next_player;  // for a sender to take
    StreamScratch scratch[MAX_SENDERS];
};

static inline SendContext send_context_at(const Sessions *sessions, Nanoseconds now) {
    return (SendContext){&sessions->mirror,
                         &sessions->impacts,
                         &sessions->roster,
                         sessions->instruments,
                         sessions->world_number,
                         sessions->stats.pace,
                         now};
}

static inline Player *find_playing(const Sessions *sessions, uint32_t id) {
    Player *player = id < MAX_PLAYERS ? sessions->players[id] : NULL;
    return player && player->is_playing ? player : NULL;
}

/// Forgets a peer, and closes its connection.
void sessions_dismiss_peer(Sessions *sessions, uint32_t peer, DisconnectReason disconnect_reason,
                           Outbox *outbox);
