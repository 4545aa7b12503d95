// The way from players and the console to the timeline: who may use the lab, and what everyone is
// told when they do.
#pragma once

#include "server/host/access/notices.h"
#include "server/host/worlds/saver.h"
#include "server/host/worlds/worlds.h"
#include "server/lab/lab.h"

typedef struct {
    bool is_admin;        // the sender; so is the console
    bool is_open_to_all;  // the server
    bool is_paused_by_lesson;
    Mode mode;
} LabRights;

/// A refusal is a sentence for the sender.
bool rights_allow(LabRights rights, LabRequestKind kind, Error *refusal);

/// Its owner sets the first group of fields, and others read the second.
typedef struct {
    Sessions *sessions;
    Timeline *timeline;
    Grabs *grabs;
    Worlds *worlds;
    Saver *saver;
    const Mode *mode;
    bool is_open_to_all;

    bool has_console_asked_last;

    uint32_t admins;  // who are playing
    bool has_console_asked;
    Nanoseconds history_until;
    Notices notices;
    Bucket refusals[MAX_PLAYERS];
} LabAccess;

/// Whether any player could use the lab, in the sandbox mode.
static inline bool lab_access_has_users(const LabAccess *access) {
    return access->is_open_to_all || access->admins > 0;
}

/// Call it before the timeline advances: it moves what players hold, and says who is there. `bots`
/// of the players are the server's own.
Audience lab_access_begin_tick(LabAccess *access, uint32_t bots, Nanoseconds now);

/// Call it after that: it tells the players how the timeline stands.
void lab_access_publish(LabAccess *access, Nanoseconds now);

/// Checks the requester's rights, passes the request on, and tells the others. A refusal is a
/// sentence for the requester.
bool lab_access_request(LabAccess *access, Requester requester, const LabAction *action,
                        Error *refusal);

void lab_access_follow_player(LabAccess *access, const SessionEvent *event, Nanoseconds now);
