#include "client/render/near_first.h"

#include <string.h>

enum { BUCKETS = 1024 };

// A float's upper bits are nearly its logarithm. These give 64 buckets to each doubling of the
// distance, from 1 m on.
static uint32_t bucket_of(const Instance *instance, Vec3 eye) {
    Vec3 offset = vec3_sub(instance->pose.position, eye);
    float squared = 1 + vec3_dot(offset, offset);
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    uint32_t bucket = (bits - 0x3f800000U) >> 18;
    return bucket < BUCKETS ? bucket : BUCKETS - 1;
}

void copy_near_first(const Instances *instances, Vec3 eye, Instance *out) {
    uint32_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < instances->count; i++)
        starts[bucket_of(&instances->items[i], eye) + 1]++;
    for (size_t i = 1; i < BUCKETS; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < instances->count; i++)
        out[starts[bucket_of(&instances->items[i], eye)]++] = instances->items[i];
}
