// Who may ask what of the lab.
#pragma once

#include "common/base/error.h"
#include "common/protocol/lab.h"
#include "common/protocol/round.h"

typedef struct {
    bool is_admin;        // the sender; so is the console
    bool is_open_to_all;  // the server
    bool is_paused_by_lesson;
    Mode mode;
} LabRights;

/// A refusal is a sentence for the sender.
bool rights_allow(LabRights rights, LabRequestKind kind, Error *refusal);
