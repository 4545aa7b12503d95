// The ranges that a definition must keep to.
#pragma once

#include "server/physics/convert.h"

/// One condition on a field. Each is written so that a NaN breaks it.
typedef struct {
    bool holds;
    tp_problem problem;
} Rule;

static inline tp_problem first_broken(const Rule *rules, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!rules[i].holds) return rules[i].problem;
    return (tp_problem){0};
}

static inline bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

static inline bool all_within(tp_vec3 v, float low, float high) {
    return within(v.x, low, high) && within(v.y, low, high) && within(v.z, low, high);
}

static inline bool is_rotation(tp_quat q) {
    return within(sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w), 0.99f, 1.01f);
}
