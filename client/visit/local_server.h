// The topple-server that a player hosts. A thread of its own starts it, copies its log to ours and
// stops it, so only local_server_destroy waits.
#pragma once

#include "common/io/address.h"
#include "common/io/password.h"
#include "common/protocol/words.h"

#define SERVER_PROGRAM "topple-server"
#define EVERY_INTERFACE "0.0.0.0"
#define LOOPBACK "127.0.0.1"

enum { NOT_GIVEN = -1 };

/// The strings must outlive the server. NULL or NOT_GIVEN leaves the choice to it.
typedef struct {
    const char *scene, *mode, *bind;
    const char *recording;  // to watch, in place of a game
    const char *record_to;  // a new file for the game's recording
    bool is_lab;            // every player may use the lab
    Name name;
    int64_t bots;
    int64_t port;  // NOT_GIVEN for the default one, or another if that is taken
    Password password, admin_password;
} Hosting;

typedef struct {
    Address address;
    bool default_port_was_taken;
} Listening;

typedef enum { SERVER_STARTING, SERVER_LISTENING, SERVER_ENDED } LocalServerState;

typedef struct LocalServer LocalServer;

/// Takes `previous`, which may be NULL, and lets it end first so that its port is free.
LocalServer *local_server_start(const Hosting *hosting, LocalServer *previous);

/// Asks it to end.
void local_server_stop(LocalServer *server);

/// Stops it, and waits for its end. Accepts NULL.
void local_server_destroy(LocalServer *server);

LocalServerState local_server_state(const LocalServer *server);

/// Once it has listened.
const Listening *local_server_listening(const LocalServer *server);

/// Once it has ended. If it never listened, the status and the message are its own.
ExitStatus local_server_failure(const LocalServer *server, Error *error);

/// Where this machine reaches it.
Address listening_own_address(const Listening *listening);
