// A game, the server's sessions and real client sessions, joined by bad links on simulated time.
#pragma once

#include "client/bot/bot.h"
#include "client/connection/simulated_link.h"
#include "server/session/sessions.h"

/// Bytes, with headers.
typedef struct {
    uint64_t total;
    uint32_t recent[TICKS_PER_SECOND];  // by tick
    uint32_t fullest_second;            // of ticks
} Meter;

typedef struct {
    ClientSession *session;  // NULL for a peer that is not in use
    Bot bot;
    bool is_bot;
    bool is_frozen;  // runs no code, while what is sent to it piles up
    SimulatedLink up, down;
    Meter up_meter, down_meter;  // what was sent, lost or not
} RigClient;

/// Sees each message as it is sent, and may change it. Returning false loses it.
typedef bool RigTap(void *context, Datagram *datagram, bool is_from_server);

/// Tests may change anything in it between ticks.
typedef struct {
    Game game;
    Sessions *sessions;
    RigClient clients[MAX_PLAYERS + SPARE_PEERS];  // by peer
    Nanoseconds now, tick_length;
    uint64_t ticks;
    RigTap *tap;
    void *tap_context;
    Random random;
    GameCommands commands;
    Outbox outbox;
} Rig;

/// The game keeps nothing of `scene`. Zeroes in `config` stand for the defaults.
Rig *rig_create(const Scene *scene, SessionsConfig config, uint64_t seed);
void rig_destroy(Rig *rig);

/// Connects a new client as the first free peer.
RigClient *rig_join(Rig *rig, LinkFaults faults);
RigClient *rig_join_as(Rig *rig, LinkFaults faults, const Identity *identity);
RigClient *rig_join_bot(Rig *rig, LinkFaults faults, BotConfig config);
void rig_leave(Rig *rig, RigClient *client);

void rig_set_faults(RigClient *client, LinkFaults faults);

/// One tick is these three in order. The middle one is the server's replication alone, for timing.
void rig_begin_tick(Rig *rig);
void rig_replicate(Rig *rig);
void rig_end_tick(Rig *rig);

/// What rig_begin_tick does before it steps the game.
void rig_receive(Rig *rig);

void rig_run(Rig *rig, int ticks);

/// What the client draws now.
const View *rig_view(const Rig *rig, const RigClient *client);

/// Whether it has each of the scene's bodies that is in the world, with all of its shape.
bool rig_has_all_arrived(const Rig *rig, const RigClient *client);
