// What a player is told when something goes wrong. Each is in lower case, without a full stop.
#pragma once

#include "common/protocol/messages.h"

/// `reason` is any number that a server gave, and DISCONNECT_NONE when it just fell silent.
const char *reason_for_ending(uint32_t reason, bool had_joined);

/// NULL for VERDICT_FIRED.
const char *reason_for_verdict(Verdict verdict);
