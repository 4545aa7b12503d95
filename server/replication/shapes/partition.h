// Cuts things into groups that lie together, as the leaves of a k-d tree do.
#pragma once

#include <stdint.h>

#include "common/math/vec3.h"

typedef struct {
    Vec3 point;
    uint32_t id;
} Located;

/// Where a group begins among `count` things. The groups differ in size by at most one.
static inline uint32_t partition_start(uint32_t count, uint32_t group_count, uint32_t group) {
    return (uint32_t)((uint64_t)count * group / group_count);
}

/// Reorders the items into their groups.
void partition(Located *items, uint32_t count, uint32_t group_count);
