// The player's stay on a server, their own or another's, which outlives its connections. No call
// but visit_dispose waits for the network or the child server.
//
//     NONE -> STARTING -> JOINING -> PLAYING <-> REJOINING, and from each of them back to NONE
#pragma once

#include "client/connection/command_queue.h"
#include "client/connection/link.h"
#include "client/connection/local_server.h"
#include "client/connection/rejoin.h"

typedef enum {
    VISIT_NONE,
    VISIT_STARTING,  // the player's own server
    VISIT_JOINING,
    VISIT_PLAYING,
    VISIT_REJOINING,
} VisitState;

typedef enum {
    NEWS_NONE,
    NEWS_LISTENING,    // the player's own server is ready
    NEWS_CANNOT_HOST,  // local_server_failure says why
    NEWS_ACCESS,       // the host has changed who may join, and `listening` says how
    NEWS_DONE,         // the host's `command` was carried out, and `answer` says so
    NEWS_REFUSED,      // it was not, and `answer` says why
    NEWS_JOINED,
    NEWS_LOST,  // `ending` says why, and rejoining has begun
    NEWS_REJOINED,
    NEWS_ENDED,  // `ending` says why
} VisitNews;

/// All zeroes is none. Callers read it, and set `joining`'s name and faults.
typedef struct {
    VisitState state;
    bool is_hosting;
    HostingOptions hosting;  // as it was asked for, without its scene
    LocalServer *server;     // may be the last one, which is ending or has ended
    Listening listening;     // as it last reported
    CommandQueue commands;
    CommandKind command;  // the last that had an answer
    Error answer;

    Address address;
    char place[sizeof(Address) + 8];  // the address as HOST:PORT
    JoinOptions joining;
    Link *link;     // the game, which stays on show while rejoining; otherwise NULL
    Link *attempt;  // to join or to rejoin
    Rejoin rejoin;
    Disconnection ending;
} Visit;

/// These two leave the last server first. A host joins as an admin, with a random password if
/// `hosting` has none for admins.
void visit_host(Visit *visit, const HostingOptions *hosting);
void visit_join(Visit *visit, const Address *address, const Password *password);

/// Joins the last server again, with `password`, or as last time if that is NULL.
void visit_retry(Visit *visit, const Password *password);

/// The player's own server is ready, and they have not left it.
bool visit_is_on_own_server(const Visit *visit);

/// As command_queue_add, for that server. The outcomes come as news.
bool visit_command(Visit *visit, const Command *commands, size_t count);

void visit_leave(Visit *visit);

/// Call it every frame.
VisitNews visit_update(Visit *visit, Nanoseconds now);

/// Leaves, and waits for the player's own server to end.
void visit_dispose(Visit *visit);
