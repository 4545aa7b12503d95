// Counters travel as their low 16 bits, and each side keeps them whole.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// The number nearest to `near` that ends in the bits `low`.
static inline int64_t counter_expand(uint16_t low, int64_t near) {
    int64_t ahead = (uint16_t)(low - (uint16_t)near);
    return near + (ahead < 0x8000 ? ahead : ahead - 0x10000);
}

enum { ACK_WINDOW = 32 };

/// Which of the latest sequence numbers have arrived.
typedef struct {
    int64_t newest;
    uint32_t earlier;  // bit i stands for `newest` - 1 - i
} Acks;

/// False for a repeat, and for a number that is too old to tell.
bool acks_is_new(const Acks *acks, int64_t sequence);

/// `sequence` must be new.
void acks_add(Acks *acks, int64_t sequence);

bool acks_has(const Acks *acks, int64_t sequence);
