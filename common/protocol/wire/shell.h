// Three small signed numbers as one code: the sum of their sizes, and then which of the points with
// that sum they are. This is the pyramid vector quantiser's code (Fischer, 1986). It takes fewer
// bits than three codes would, because the three tend to be large or small together.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "common/protocol/quantise.h"
#include "common/protocol/wire/bits.h"

enum { MAX_SHELL = (1 << 24) - 1, MAX_SHELL_ORDER = 20 };

static inline uint32_t shell_of(Steps steps) {
    return (uint32_t)(abs(steps.x) + abs(steps.y) + abs(steps.z));
}

/// As wire_small, but the first three ranges are equally wide: n zeroes, a one, and `order` bits,
/// or n - 2 more than that.
static inline bool wire_shell_number(Wire *wire, uint32_t *shell, uint32_t order) {
    uint32_t range = wire->is_reading ? 0 : *shell >> order;
    uint32_t zeroes = wire->is_reading ? (uint32_t)__builtin_ctzll(wire_peek(wire) | 1 << 27)
                                       : (range > 0) + bit_width(range - (range > 0));
    uint32_t growth = zeroes - (zeroes > 0) - (zeroes > 1);
    if (growth + order > 24) return false;
    uint32_t first = (zeroes < 2 ? zeroes : (1U << growth) + 1) << order;
    uint64_t code = wire->is_reading ? 0 : (uint64_t)((*shell - first) << 1 | 1) << zeroes;
    if (!wire_wide_bits(wire, &code, zeroes + 1 + growth + order)) return false;
    if (wire->is_reading) *shell = first + (uint32_t)(code >> (zeroes + 1));
    return *shell <= MAX_SHELL;
}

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
    return steps.y == 0 ? around : off_plane;
}

static inline Steps shell_point(uint64_t index, uint64_t shell) {
    uint64_t diamond = shell, around = index;
    if (index >= 4 * shell) {
        uint64_t place = (index - 4 * shell) / 2;
        diamond = place == 0 ? 0 : (uint64_t)(1 + sqrt((double)(2 * place - 1))) / 2;
        around = place - points_within(diamond);
    }
    bool is_behind = around > 2 * diamond;
    int32_t x = (int32_t)around - (int32_t)diamond * (is_behind ? 3 : 1);
    int32_t y = (int32_t)(shell - diamond), z = (int32_t)diamond - abs(x);
    return (Steps){x, index % 2 ? -y : y, is_behind ? -z : z};
}

/// `expected` is about what their sizes may add up to; `shell` is set to what they do.
static inline bool wire_shell(Wire *wire, Steps *steps, uint32_t expected, uint32_t *shell) {
    uint32_t order = bit_width(expected >> 1);
    if (!wire->is_reading) *shell = shell_of(*steps);
    if (!wire_shell_number(wire, shell, order < MAX_SHELL_ORDER ? order : MAX_SHELL_ORDER))
        return false;
    uint64_t n = *shell, index = wire->is_reading ? 0 : shell_index(*steps, n);
    if (!wire_one_of(wire, &index, 4 * n * n + 1 + (n > 0))) return false;
    if (wire->is_reading) *steps = shell_point(index, n);
    return true;
}
