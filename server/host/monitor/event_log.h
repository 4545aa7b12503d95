// What the log says about players and the pace. Whatever others can cause is rate-limited, so that
// they cannot fill a disk.
#pragma once

#include "common/protocol/bucket.h"
#include "server/host/monitor/stats.h"
#include "server/session/sessions.h"

typedef struct {
    Bucket lines;
    uint64_t left_out;
} LogLimit;

typedef struct {
    bool is_playing;
    DisconnectReason ending;  // of its last connection
} EventLogPeer;

typedef struct {
    EventLogPeer peers[MAX_PLAYERS + SPARE_PEERS];
    uint32_t players;
    uint64_t refusals[REASON_COUNT];
    LogLimit of_players, of_refusals;
    Nanoseconds summarised_at, warned_at;
    bool is_overloaded;
} EventLog;

EventLog event_log_start(Nanoseconds now);

/// The other side closed the connection for that reason, which may be any number, or it was lost.
void event_log_disconnected(EventLog *event_log, uint32_t peer, uint32_t disconnect_reason);

/// The server closed it. Call these two before the event of the player's leaving is taken.
void event_log_dismissed(EventLog *event_log, uint32_t peer, uint32_t ip,
                         DisconnectReason disconnect_reason, bool is_open, Nanoseconds now);

void event_log_event(EventLog *event_log, const SessionEvent *event, uint32_t ip, Nanoseconds now);

/// Call it before each tick, with how far the server is behind its time.
void event_log_woke(Nanoseconds lateness);

/// Call it after each tick. `pace` is in percent.
void event_log_tick(EventLog *event_log, uint32_t pace, Nanoseconds now);

/// Says how many lines were left out since it last did. event_log_tick calls it once a minute.
void event_log_summarise(EventLog *event_log);
