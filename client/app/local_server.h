// The topple-server that a player hosts by giving no address.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "client/app/child.h"
#include "common/io/address.h"

#define EVERY_INTERFACE "0.0.0.0"

enum { PORT_NOT_GIVEN = -1 };

typedef struct {
    const char *scene;  // NULL for the server's default
    const char *bind;   // NULL for every interface
    int64_t port;       // PORT_NOT_GIVEN for the default one, or a free one if that is taken
} Hosting;

typedef struct {
    Child child;
    pthread_t relay;  // copies its log to ours
    Address address;  // where it listens
    bool default_port_was_taken;
    atomic_bool is_stopping;
} LocalServer;

/// Starts the topple-server that lies beside this program, and waits until it listens. On failure,
/// the status and the message are the server's own.
ExitStatus local_server_start(LocalServer *server, const Hosting *hosting, Error *error);

void local_server_stop(LocalServer *server);

/// Where this machine reaches it.
Address local_server_address(const LocalServer *server);
