// A client session, driven over the network. Each frame:
//
//     client_session_set_camera(session, camera);
//     if (clicked) client_session_fire(session, type, now);
//     connection_service(connection, now);
//     draw(client_session_view(session, client_session_view_tick(session, now)));
#pragma once

#include "client/connection/secure_channel.h"
#include "client/connection/simulated_link.h"
#include "common/base/cli/cli.h"
#include "common/net/address.h"
#include "common/system/clock.h"
#include "common/system/password.h"

/// Rows for a table of CliOption, which fill in the LinkFaults that `faults` points to.
// clang-format off
#define LINK_FAULT_OPTIONS(faults)                                                                 \
    {"--lag", "MS", "add this much to the round trip", .number = &(faults)->lag, .max = 2000},     \
    {"--jitter", "MS", "make each packet up to this much early or late",                           \
     .number = &(faults)->jitter, .max = 1000},                                                    \
    {"--loss", "PERCENT", "lose this share of the packets, each way",                              \
     .number = &(faults)->loss, .max = 90}

/// A row that sets the `const char *` that `path` points to, for password_read.
#define PASSWORD_OPTION(path)                                                                      \
    {"--password-file", "FILE", "holds the password (default: $" PASSWORD_VARIABLE ")",            \
     .text = (path)}
// clang-format on

/// How to join. All zeroes is with no name or password, and with no simulated faults.
typedef struct {
    Name name;
    Password password;
    uint8_t token[TOKEN_BYTES];  // as an Identity's, to rejoin with; all zeroes for a random one
    Trust least_trust;           // what the server proved at the first join, for a rejoin
    LinkFaults faults;
} JoinOptions;

typedef struct Connection Connection;

/// Looks the host up, which may block, and begins to join. `seed` decides which packets the faults
/// affect, and no key. Returns NULL for an unknown host, or when there is no socket to be had.
/// A server that is absent or refuses shows later, as a session that has ended.
Connection *connection_open(const Address *server, const JoinOptions *joining, uint64_t seed,
                            Error *error);

/// Disconnects and destroys the session, without waiting for a look-up. Accepts NULL.
void connection_close(Connection *connection);

/// The connection owns these two.
ClientSession *connection_session(const Connection *connection);
const SecureChannel *connection_channel(const Connection *connection);

/// Receives, updates the session and sends, without blocking. `now` is from clock_now.
/// Call it every frame, and at least 30 times a second while there are none.
void connection_service(Connection *connection, Nanoseconds now);

// ---- With a thread of its own ----

/// As connection_open, but a thread looks the host up and then services the connection: a slow
/// frame or a hidden window can stall the caller for longer than the server would wait. Never NULL;
/// any failure shows in connection_state.
Connection *connection_start(const Address *server, const JoinOptions *joining);

/// Fills in `disconnection` for CLIENT_ENDED.
ClientState connection_state(Connection *connection, Disconnection *disconnection);

/// Once it has been CLIENT_PLAYING, gives the session to the caller until connection_unlock. Read
/// the clock after this call, so that the session never sees time run backwards.
ClientSession *connection_lock(Connection *connection);

/// Also sends what is due, so that a shot leaves at once.
void connection_unlock(Connection *connection);
