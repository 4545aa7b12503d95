// Between the public header's vectors and our own.
#pragma once

#include <topple/physics.h>

#include "common/math/quat.h"

static inline Vec3 vec3_from_public(tp_vec3 v) {
    return vec3(v.x, v.y, v.z);
}
static inline tp_vec3 vec3_to_public(Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

static inline Quat quat_from_public(tp_quat q) {
    return (Quat){q.x, q.y, q.z, q.w};
}
