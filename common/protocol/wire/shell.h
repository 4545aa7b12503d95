// Three small signed numbers as one code: the sum of their sizes, and then which of the points with
// that sum they are. This is the pyramid vector quantiser's code (Fischer, 1986). It takes fewer
// bits than three codes would, because the three tend to be large or small together.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "common/protocol/quantise.h"
#include "common/protocol/wire/symbols.h"

/// A number below `count` in the truncated binary code, which gives the first ones a bit less.
static inline bool wire_one_of(Wire *wire, uint64_t *index, uint64_t count) {
    uint32_t width = 63 - (uint32_t)__builtin_clzll(count);
    uint64_t shorter = (UINT64_C(2) << width) - count, code = 0;
    if (wire->is_reading) {
        uint64_t low = wire_peek(wire) & ((UINT64_C(1) << width) - 1);
        if (!wire_wide_bits(wire, &code, width + (low >= shorter))) return false;
        *index = low + (code >> width) * (count - (UINT64_C(1) << width));
        return true;
    }
    uint64_t is_high = *index >> width;
    code = *index + is_high * shorter;
    return wire_wide_bits(wire, &code, width + (*index >= shorter));
}

// A shell is a stack of diamonds, one for each y. That of y = 0 is the likeliest, and comes first.
// The others follow from the smallest up, with each point above and below the plane in turn.

/// How many points the diamonds smaller than this one have.
static inline uint64_t points_within(uint64_t diamond) {
    return 2 * diamond * (diamond - 1) + (diamond > 0);
}

static inline uint64_t shell_index(Steps steps, uint64_t shell) {
    int32_t diamond = abs(steps.x) + abs(steps.z);
    uint64_t around = (uint64_t)steps.x + (uint64_t)diamond * (1 + 2 * (uint64_t)(steps.z < 0));
    uint64_t off_plane =
        4 * shell + 2 * (points_within((uint64_t)diamond) + around) + (steps.y < 0);
    return around + (steps.y != 0) * (off_plane - around);
}

/// It has no branch, for which the index would be a poor guide.
static inline Steps shell_point(uint64_t index, uint64_t shell) {
    int64_t is_off_plane = index >= 4 * shell;
    int64_t place = is_off_plane * (int64_t)((index - 4 * shell) / 2);
    int64_t diamond = (int64_t)(1 + sqrt((double)(2 * place - (place > 0)))) >> 1;
    int64_t around = place - (int64_t)points_within((uint64_t)diamond);
    diamond += (1 - is_off_plane) * (int64_t)shell;
    around += (1 - is_off_plane) * (int64_t)index;
    int32_t is_behind = around > 2 * diamond;
    int32_t x = (int32_t)around - (int32_t)diamond * (1 + 2 * is_behind);
    int32_t y = (int32_t)((int64_t)shell - diamond), z = (int32_t)diamond - abs(x);
    return (Steps){x, y * (1 - 2 * (int32_t)(index % 2)), z * (1 - 2 * is_behind)};
}

/// `shell` is set to what their sizes add up to, which goes in the prefix code `code`.
static inline bool wire_shell(Wire *wire, Steps *steps, uint32_t code, uint32_t *shell) {
    if (!wire->is_reading) *shell = shell_of(*steps);
    if (!wire_number(wire, shell, code)) return false;
    uint64_t n = *shell, index = wire->is_reading ? 0 : shell_index(*steps, n);
    if (!wire_one_of(wire, &index, 4 * n * n + 1 + (n > 0))) return false;
    if (wire->is_reading) *steps = shell_point(index, n);
    return true;
}
