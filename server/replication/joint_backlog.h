// The joints of which one client is owed news. An entry says all there is about its joint, so one
// that is lost is simply owed again.
#pragma once

#include "server/replication/estimate.h"

typedef struct {
    uint64_t *owed;  // a set, as in JointSnapshot
    uint32_t owed_count;
    uint32_t next_word;  // at which the search for whole joints goes on
} JointBacklog;

/// At first every whole joint is owed.
void joint_backlog_create(JointBacklog *backlog, const JointSnapshot *joints);
void joint_backlog_destroy(JointBacklog *backlog);

void joint_backlog_add(JointBacklog *backlog, const JointIds *ids);

/// Replaces the update's joints: first those that have ended, and then whole ones whose bodies the
/// client has been sent.
void joint_backlog_choose(JointBacklog *backlog, const NetSnapshot *snapshot,
                          const ClientEstimate *estimate, Update *update);

/// Takes the update's joints off the backlog, and adds them to `sent`.
void joint_backlog_note_sent(JointBacklog *backlog, const Update *update, JointIds *sent);
