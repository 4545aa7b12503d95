// What the lab's overlay knows of bonds. They are told by the body, and in its own axes, so that
// they stay true as it moves, and need telling again only when their load changes.
#pragma once

#include <stdint.h>

#include "common/math/vec3.h"

enum {
    MAX_BOND_MARKS = 12,  // of one body
    FULL_SHARE_CODE = 30,
    CRACKED_CODE = 31,
    MAX_PRESSURE_CODE = 127,
    MAX_OUTLINE_STEPS = 32767,
};

#define OUTLINE_STEP (1.0f / 256)  // m

/// A rectangle, in OUTLINE_STEP: its middle from the body's centre of mass, and half of each edge.
typedef struct {
    int16_t steps[3][3];
} BondOutline;

typedef struct {
    BondOutline outline;
    uint16_t share;  // a code, or CRACKED_CODE
} BondMark;

/// Each bond is marked on the smaller of its bodies alone. It has no padding, and what is unused is
/// zero, so that two can be compared by their bytes.
typedef struct {
    uint32_t slot;
    uint16_t pressure;  // a code: the most on any of its bonds, marked or not; 0 if it has none
    uint16_t count;
    BondMark marks[MAX_BOND_MARKS];
} BondedBody;

static inline Vec3 bond_outline_part(const BondOutline *outline, int part) {
    const int16_t *steps = outline->steps[part];
    return vec3_scale(vec3(steps[0], steps[1], steps[2]), OUTLINE_STEP);
}

/// By its root, since most bonds bear a small share of their strength.
static inline uint16_t bond_share_encode(float share) {
    return (uint16_t)lrintf(FULL_SHARE_CODE * sqrtf(fminf(fmaxf(share, 0), 1)));
}

static inline float bond_share_decode(uint32_t code) {
    return (float)(code * code) / (FULL_SHARE_CODE * FULL_SHARE_CODE);
}

/// To within 7%, from 16 Pa to 600 MPa. It is never 0.
static inline uint16_t bond_pressure_encode(float pascals) {
    return (uint16_t)lrintf(fminf(5 * log2f(fmaxf(pascals, 16)) - 19, MAX_PRESSURE_CODE));
}

static inline float bond_pressure_decode(uint32_t code) {
    return exp2f((float)(code + 19) / 5);
}
