// Everything that moves has a slot: first the players' cameras, then the shots, then the bodies,
// of which the last MAX_PROPS are props. The bonded pieces that are free to move come last.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/protocol/limits.h"

enum {
    FIRST_SHOT_SLOT = MAX_PLAYERS,
    FIRST_BODY_SLOT = FIRST_SHOT_SLOT + MAX_SHOTS,
    MAX_SLOTS = FIRST_BODY_SLOT + MAX_BODIES + MAX_PROPS,  // but for those of pieces
    FIRST_PIECE_SLOT = MAX_SLOTS,
    END_OF_PIECE_SLOTS = FIRST_PIECE_SLOT + MAX_BODIES,
};

#define NO_SLOT UINT32_MAX

static inline bool slot_is_player(uint32_t slot) {
    return slot < FIRST_SHOT_SLOT;
}

static inline bool slot_is_shot(uint32_t slot) {
    return slot >= FIRST_SHOT_SLOT && slot < FIRST_BODY_SLOT;
}

/// Also true of a piece.
static inline bool slot_is_body(uint32_t slot) {
    return slot >= FIRST_BODY_SLOT;
}
