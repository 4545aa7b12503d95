// Seeded random numbers, the same on every platform. Not for secrets.
#pragma once

#include <stdint.h>

#include "common/math/quat.h"

/// Any state is a good seed: `Random random = {seed};`
typedef struct {
    uint64_t state;
} Random;

uint64_t random_bits(Random *random);

/// From 0 to `limit` - 1.
uint32_t random_below(Random *random, uint32_t limit);

float random_between(Random *random, float low, float high);

/// Uniform over the unit sphere.
Vec3 random_direction(Random *random);
