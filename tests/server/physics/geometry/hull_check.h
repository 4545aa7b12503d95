// Checks a hull against its points by brute force, for the tests and the fuzzer.
#pragma once

#include <topple/physics.h>

/// Says what is wrong with the hull that was made from the points, or returns NULL.
const char *hull_fault(const tp_vec3 *points, size_t count, tp_shape hull);
