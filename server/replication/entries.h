// Turns the chosen slots into the entries of an update.
#pragma once

#include "server/replication/stream.h"

/// Fills in as many entries of `update` as its count says, one for each candidate, and gives their
/// motions as the client will decode them.
void entries_code(const Stream *stream, const Mirror *mirror, const Candidate *candidates,
                  Update *update, MotionState decoded[MAX_ENTRIES]);
