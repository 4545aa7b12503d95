// The entropy coder's model: a prefix code for each field of an entry, in each context. The codes'
// lengths are trained on play in the built-in scenes, by tests/bench/replication/train.c.
#pragma once

#include <stdint.h>

#include "common/protocol/motion.h"

enum { SYMBOL_COUNT = 24, MAX_CODE_LENGTH = 10 };

/// A number in a context counts by its width in bits, up to the last of these.
enum { CONTEXT_WIDTHS = 8 };

/// Where each field's codes begin. A mode that a field can have takes CONTEXT_WIDTHS of them.
enum {
    GAP_CODES = 0,
    POSITION_CODES = GAP_CODES + CONTEXT_WIDTHS,
    TURN_CODES = POSITION_CODES + (MOTION_MODE_COUNT - MOTION_RESTING) * CONTEXT_WIDTHS,
    VELOCITY_CODES = TURN_CODES + (MOTION_MODE_COUNT - MOTION_RESTING) * CONTEXT_WIDTHS,
    SPIN_CODES = VELOCITY_CODES + (MOTION_MODE_COUNT - MOTION_SLIDING) * CONTEXT_WIDTHS,
    HEAD_CODES = SPIN_CODES + (MOTION_MODE_COUNT - MOTION_SLIDING) * CONTEXT_WIDTHS,
    PREFIX_CODE_COUNT = HEAD_CODES + 3,  // one after each kind of entry
};

/// Bits are in the order of the stream, so the first is the lowest.
typedef struct {
    uint16_t bits[SYMBOL_COUNT];
    uint8_t lengths[SYMBOL_COUNT];
    uint8_t symbols[1 << MAX_CODE_LENGTH];  // by the next bits
} PrefixCode;

/// Filled in before `main`. Each is complete: any bits begin with the code of a symbol.
extern PrefixCode entry_model[PREFIX_CODE_COUNT];
