// cmocka, with the headers that it needs first, and assertions for measured values.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/math/vec3.h"

/// These fail on a NaN, and print the expression with both values.
#define assert_between(value, low, high)                                                           \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (double)(expected) - (double)(tolerance),                                \
                   (double)(expected) + (double)(tolerance))
#define assert_at_most(value, limit) assert_between(value, -INFINITY, limit)
#define assert_at_least(value, limit) assert_between(value, limit, INFINITY)
#define assert_vec3_near(value, expected, tolerance)                                               \
    check_vec3_near(value, expected, (double)(tolerance), #value, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);
void check_vec3_near(Vec3 value, Vec3 expected, double tolerance, const char *text,
                     const char *file, int line);
