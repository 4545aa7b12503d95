// Who may ask what of the lab.
#pragma once

#include "common/base/error.h"
#include "common/protocol/lab.h"
#include "common/protocol/round.h"

typedef struct {
    bool is_admin;        // the asker; so is the console
    bool is_open_to_all;  // the server
    bool is_paused_by_lesson;
    Mode mode;
} Standing;

/// A refusal is a sentence for the asker.
bool rights_allow(Standing standing, LabRequestKind kind, Error *refusal);
