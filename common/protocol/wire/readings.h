// How the numbers in a page of readings are coded. Writing never fails for a value's sake, and
// leaves it as it was. Whatever is read is finite.
#pragma once

#include "common/protocol/readings.h"
#include "common/protocol/wire/bits.h"

/// The largest exact value. Its square is still a float.
#define READING_RANGE 1e18f

#define PLACE_RANGE 8000.0f  // m from the origin along each axis
#define PLACE_STEPS 512.0f   // to a metre

enum { READING_TICK_BITS = 48, DIRECTION_BITS = 9 };

static inline float reading_within(float value, float range) {
    return isnan(value) ? 0 : float_clamp(value, -range, range);
}

static inline bool wire_reading_tick(Wire *wire, uint64_t *tick) {
    uint64_t bits = wire->is_reading ? 0 : *tick & ((UINT64_C(1) << READING_TICK_BITS) - 1);
    if (!wire_wide_bits(wire, &bits, READING_TICK_BITS)) return false;
    if (wire->is_reading) *tick = bits;
    return true;
}

/// A count, of which more than `max` is written as `max`.
static inline bool wire_tally(Wire *wire, uint32_t *count, uint32_t max) {
    uint32_t value = wire->is_reading || *count > max ? max : *count;
    if (!wire_small(wire, &value, 0)) return false;
    if (wire->is_reading) *count = value;
    return value <= max;
}

static inline bool wire_exact(Wire *wire, float *value) {
    float sent = wire->is_reading ? 0 : reading_within(*value, READING_RANGE);
    return wire_float(wire, wire->is_reading ? value : &sent, -READING_RANGE, READING_RANGE);
}

static inline bool wire_exact_vec3(Wire *wire, Vec3 *v) {
    return wire_exact(wire, &v->x) && wire_exact(wire, &v->y) && wire_exact(wire, &v->z);
}

/// A short float: a sign, 6 bits of exponent and `precision` bits of fraction, up to 12. It spans
/// 2^-23 to 2^40, and less is 0.
static inline bool wire_rough(Wire *wire, float *value, uint32_t precision) {
    const uint32_t shift = 23 - precision, base = (127U - 24) << precision, least = 1U << precision;
    uint32_t code = 0, bits;
    if (!wire->is_reading) {
        float size = fabsf(reading_within(*value, 1e12f));
        memcpy(&bits, &size, sizeof bits);
        bits = (bits + (1U << shift) / 2) >> shift;
        if (bits >= base + least) code = (bits - base) << 1 | (*value < 0);
    }
    if (!wire_bits(wire, &code, 7 + precision)) return false;
    if (!wire->is_reading) return true;
    bits = code >> 1 < least ? 0 : ((code >> 1) + base) << shift | code << 31;
    memcpy(value, &bits, sizeof bits);
    return true;
}

static inline bool wire_rough_vec3(Wire *wire, Vec3 *v, uint32_t precision) {
    return wire_rough(wire, &v->x, precision) && wire_rough(wire, &v->y, precision)
           && wire_rough(wire, &v->z, precision);
}

static inline bool wire_coordinate(Wire *wire, float *value, int32_t *last) {
    uint32_t change = 0;
    if (!wire->is_reading)
        change = zigzag((int32_t)lrintf(reading_within(*value, PLACE_RANGE) * PLACE_STEPS) - *last);
    if (!wire_small(wire, &change, 7) || change >= 1U << 24) return false;
    *last += unzigzag(change);
    float place = (float)*last / PLACE_STEPS;
    if (wire->is_reading) *value = place;
    return fabsf(place) <= PLACE_RANGE;
}

/// A point to 1 mm along each axis, in fewer bits the nearer it is to `last`, which it replaces.
static inline bool wire_place(Wire *wire, Vec3 *point, int32_t last[3]) {
    return wire_coordinate(wire, &point->x, &last[0]) && wire_coordinate(wire, &point->y, &last[1])
           && wire_coordinate(wire, &point->z, &last[2]);
}

/// Turns the lower half of an octahedron out over the corners of its upper half's square, or back.
static inline Vec3 octahedron_fold(Vec3 v) {
    if (v.y >= 0) return v;
    return vec3(copysignf(1 - fabsf(v.z), v.x), v.y, copysignf(1 - fabsf(v.x), v.z));
}

/// A unit vector to half a degree, as a point of an octahedron. The axes are exact.
static inline bool wire_direction(Wire *wire, Vec3 *direction) {
    enum { HALF = (1 << DIRECTION_BITS) / 2 - 1 };
    uint32_t across = 0, along = 0;
    if (!wire->is_reading) {
        Vec3 v = *direction;
        v = octahedron_fold(vec3_scale(v, 1 / (fabsf(v.x) + fabsf(v.y) + fabsf(v.z) + 1e-20f)));
        across = (uint32_t)(HALF + lrintf(HALF * reading_within(v.x, 1)));
        along = (uint32_t)(HALF + lrintf(HALF * reading_within(v.z, 1)));
    }
    if (!wire_below(wire, &across, 2 * HALF + 1) || !wire_below(wire, &along, 2 * HALF + 1))
        return false;
    if (!wire->is_reading) return true;
    float x = (float)across / HALF - 1, z = (float)along / HALF - 1;
    *direction =
        vec3_normalise_or(octahedron_fold(vec3(x, 1 - fabsf(x) - fabsf(z), z)), vec3(0, 1, 0));
    return true;
}
