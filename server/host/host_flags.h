// What the command line and the environment ask of a hosted server.
#pragma once

#include "common/net/address.h"
#include "common/protocol/round.h"
#include "common/system/password.h"
#include "server/host/agones/agones.h"
#include "server/host/launch.h"

typedef struct {
    LaunchFlags launch;
    const char *name;
    const char *trace, *record, *ban_file;  // NULL for none
    uint64_t record_limit;                  // bytes, of a folder of recordings; 0 for none
    const char *watch;                      // a recording to show, or NULL
    const char *save_folder;
    const char *state;  // the folder, or NULL for the user's own
    bool is_resuming;
    bool is_embedded;                          // in a client, as its player's own game
    bool names_scene, names_mode, names_bots;  // those flags were given
    bool is_lab_open;                          // to players who are not admins
    int64_t max_players, max_per_address, bandwidth, every;
    Mode mode;
    double round;  // s
    int64_t bots;
    double duration;  // s, or negative for no end
    Address address, metrics_address;
    uint16_t asked_port;  // which stays 0 when a free one is picked
    bool has_metrics;
    AgonesConfig agones;
    Password password, admin_password;
} HostFlags;
