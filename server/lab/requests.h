// What the lab does when it is asked. Whether the asker may is in rights.h.
#pragma once

#include "server/lab/lab.h"

/// kg/m^3: about that of the built-in scenes' bricks, which a pistol can topple.
#define PROP_DENSITY 2.0f

/// A request, with what the host knows of its asker and its body.
typedef struct {
    LabRequest request;  // valid, and neither LAB_RESTART nor LAB_SAVE, which are the host's
    EntityId entity;     // what its slot stands for, or NO_ENTITY
    uint32_t player;     // these two are for LAB_GRAB and LAB_RELEASE alone
    Pose camera;
} LabAction;

/// It takes effect in the next lab_tick. A refusal is a sentence for the asker.
bool lab_obey(Lab *lab, const LabAction *action, Error *refusal);
