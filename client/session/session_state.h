// What a ClientSession holds, for the files that make it up.
#pragma once

#include "client/session/impact_queue.h"
#include "client/session/lab_news.h"
#include "client/session/session.h"
#include "client/session/view_clock.h"
#include "client/session/viewer.h"
#include "common/protocol/acks.h"
#include "common/protocol/note_channel.h"

enum { TIMED_INPUTS = 64 };

struct ClientSession {
    ClientState state;
    const char *ending;
    uint32_t disconnect_reason;
    Identity identity;
    bool has_joined;
    Nanoseconds heard_at;  // or when it began to join

    // From the server.
    uint32_t player, worlds_seen;
    uint16_t world_number;  // the server's own
    Replica replica;
    ViewClock clock;
    int64_t first_counter;
    Acks received;
    Acks acks;           // of those, the ones that were not late
    int64_t acked_tick;  // of the newest update that an input has acknowledged
    Nanoseconds newest_update_at;
    int64_t timed_input;
    float round_trip, loss, pace, silence;

    // To the server.
    Bucket uplink;
    int64_t next_input;
    Nanoseconds sent_at, input_times[TIMED_INPUTS];
    bool has_news, is_urgent, has_camera;
    CameraCode camera;
    Lens lens;
    OwnShots own_shots;
    Nanoseconds ready_at;  // to fire

    ImpactQueue impacts;
    NoteChannel notes;
    ClientRoster roster;
    Viewer viewer;

    LabNews lab;
    Interest interest;
    Readings *readings;
    LinkHistory link;
};
