// The kernels read structs a row of four floats at a time, and so by position.
#pragma once

#include <assert.h>
#include <stddef.h>

/// Asserts that `field` is the float numbered `place` of the row that begins at `first`.
#define ASSERT_IN_ROW(Type, first, field, place)                                                   \
    static_assert(offsetof(Type, field) == offsetof(Type, first) + (place) * sizeof(float),        \
                  #Type "." #field " has left the row of " #first)

/// Asserts that a vector and a float make one row.
#define ASSERT_ROW(Type, vector, w) ASSERT_IN_ROW(Type, vector, w, 3)
