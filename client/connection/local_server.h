// The topple-server that a player hosts. A thread of its own starts it, copies its log to ours and
// stops it, so only local_server_destroy waits.
#pragma once

#include "client/connection/server_console.h"

#define SERVER_PROGRAM "topple-server"

/// A line of the server's that is for its host.
typedef struct {
    bool is_answer;
    Error answer;
    Listening listening;  // otherwise
} ServerReply;

/// One that the server survived, or met as it stopped.
typedef struct {
    Error error;
    bool is_from_start;  // before it listened
} ServerError;

typedef enum { SERVER_STARTING, SERVER_LISTENING, SERVER_ENDED } LocalServerState;

typedef struct LocalServer LocalServer;

/// Takes `previous`, which may be NULL, and lets it end first so that its port and its state folder
/// are free. The strings of `hosting`, but for its scene, must outlive the server.
LocalServer *local_server_start(const HostingOptions *hosting, LocalServer *previous);

/// Asks it to end.
void local_server_stop(LocalServer *server);

/// Stops it, and waits for its end. Accepts NULL.
void local_server_destroy(LocalServer *server);

LocalServerState local_server_state(const LocalServer *server);

/// Gives the oldest, or returns false. The first says where it listens.
bool local_server_take_reply(LocalServer *server, ServerReply *reply);

/// Gives the oldest, or returns false. They outlast the server, and pass to its successor.
bool local_server_take_error(LocalServer *server, ServerError *error);

/// True once for each time that it says whether `resume` would bring back another, played game.
bool local_server_take_offer(LocalServer *server, bool *is_offered);

/// Writes a line to its console, if it listens. Wait for the reply before the next.
void local_server_send(LocalServer *server, const char *line);

/// Once it has ended. If it never listened, the status and the message are its own.
ExitStatus local_server_failure(const LocalServer *server, Error *error);
