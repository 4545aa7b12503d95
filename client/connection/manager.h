// The connection manager: it hosts or joins a server, and rejoins when the connection is lost. No
// call but manager_dispose waits for the network or the child server.
//
//     OFFLINE -> STARTING -> JOINING -> PLAYING <-> REJOINING, and from each back to OFFLINE
#pragma once

#include "client/connection/connection.h"
#include "client/connection/local_server.h"
#include "client/connection/rejoin.h"

typedef enum {
    CONNECTION_OFFLINE,
    CONNECTION_STARTING,  // the player's own server
    CONNECTION_JOINING,
    CONNECTION_PLAYING,
    CONNECTION_REJOINING,
} ConnectionState;

typedef enum {
    MANAGER_NO_EVENT,
    MANAGER_LISTENING,       // the player's own server is ready
    MANAGER_CANNOT_HOST,     // local_server_failure says why
    MANAGER_ACCESS_CHANGED,  // the host has changed who may join, and `listening` says how
    MANAGER_COMMAND_FAILED,  // the host's `command` was refused, and `answer` says why
    MANAGER_JOINED,
    MANAGER_LOST,  // `disconnection` says why, and rejoining has begun
    MANAGER_REJOINED,
    MANAGER_ENDED,  // `disconnection` says why
} ManagerEvent;

/// All zeroes is offline. Callers read it, and set `joining`'s name and faults.
typedef struct {
    ConnectionState state;
    bool is_hosting;
    HostingOptions hosting;  // as it was asked for, without its scene
    LocalServer *server;     // may be the last one, which is stopping or has ended
    Listening listening;     // as it last reported
    CommandQueue commands;
    ServerCommandKind command;  // the last that was refused
    Error answer;

    Address address;
    char address_text[sizeof(Address) + 8];  // the address as HOST:PORT
    JoinOptions joining;
    Connection *connection;  // to the game, which is still drawn while rejoining; otherwise NULL
    Connection *attempt;     // to join or to rejoin
    Rejoin rejoin;
    Disconnection disconnection;
} ConnectionManager;

/// These two leave the last server first. A host joins as an admin, with a random password if
/// `hosting` has none for admins.
void manager_host(ConnectionManager *manager, const HostingOptions *hosting);
void manager_join(ConnectionManager *manager, const Address *address, const Password *password);

/// Joins the last server again, with `password`, or as last time if that is NULL.
void manager_retry(ConnectionManager *manager, const Password *password);

/// The player's own server is ready, and they have not left it.
bool manager_is_on_own_server(const ConnectionManager *manager);

/// As command_queue_add, for that server. A refusal comes as an event.
bool manager_command(ConnectionManager *manager, const ServerCommand *commands, size_t count);

void manager_leave(ConnectionManager *manager);

/// Call it every frame.
ManagerEvent manager_update(ConnectionManager *manager, Nanoseconds now);

/// Leaves, and waits for the player's own server to end.
void manager_dispose(ConnectionManager *manager);
