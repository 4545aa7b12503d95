// Float helpers that give the same bits on every platform, which libm's do not promise.
#pragma once

#include <math.h>

#define PI 3.14159265358979323846f

static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

/// base^exponent, for a base from 0 to 1 and a positive exponent.
float float_power(float base, float exponent);

typedef struct {
    float sin, cos;
} SinCos;

/// Right to a float's precision for angles of up to a million radians.
SinCos float_sin_cos(float angle);

/// From -pi to pi, to a float's precision. Two zeroes give 0.
float float_atan2(float y, float x);

typedef struct {
    double sin, cos;
} DoubleSinCos;

/// Exact at every multiple of 90 degrees.
DoubleSinCos degrees_sin_cos(double degrees);
