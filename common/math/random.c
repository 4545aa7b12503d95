#include "common/math/random.h"

// SplitMix64, by Steele, Lea and Flood, with Stafford's constants.
uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((random_bits(random) >> 32) * limit >> 32);
}

float random_between(Random *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 40) * 0x1p-24f);
}

Vec3 random_direction(Random *random) {
    float y = random_between(random, -1, 1), ring = sqrtf(1 - y * y);
    SinCos bearing = float_sin_cos(random_between(random, -PI, PI));
    return vec3(ring * bearing.cos, y, ring * bearing.sin);
}
