// What a joint bears, and how well it holds.
#pragma once

#include <assert.h>

#include "common/protocol/joint.h"
#include "common/protocol/readings.h"
#include "server/game/game.h"

static_assert((int)JOINT_ROD == (int)TP_JOINT_ROD, "joint_has_length takes the physics' kinds too");

/// Returns false for a joint that has ended. Otherwise it fills in both.
bool joint_load_read(const Game *game, JointId id, tp_joint_state *state, JointLoad *load);
