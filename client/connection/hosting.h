// What a player asks of the server that they host.
#pragma once

#include "common/net/address.h"
#include "common/net/ip.h"
#include "common/protocol/words.h"
#include "common/system/password.h"

#define EVERY_INTERFACE "0.0.0.0"
#define LOOPBACK "127.0.0.1"

enum { NOT_GIVEN = -1 };

/// NULL or NOT_GIVEN leaves the choice to the server.
typedef struct {
    const char *scene, *mode;
    const char *recording;  // to watch, in place of a game
    const char *record_to;  // a new file for the game's recording, or a folder
    const char *state;      // the folder in which the game is saved
    bool resumes;           // the game that is there, in place of `scene` and `mode`
    bool is_lab;            // every player may use the lab
    bool is_public;         // other machines may join from the start
    IpText bind;            // the only address at which they ever may; empty for all
    Name name;
    int64_t bots;
    int64_t port;  // NOT_GIVEN for the default one, or another if that is taken
    Password password, admin_password;
} HostingOptions;

/// Where players can join, as the server has reported.
typedef struct {
    Address address;
    bool has_password;
} Listening;

/// `host` is in numbers.
bool host_is_loopback(const char *host);

/// Where the server should listen while it is public, or private.
const char *hosting_address(const HostingOptions *hosting, bool is_public);

/// Where this machine reaches it.
Address listening_own_address(const Listening *listening);
