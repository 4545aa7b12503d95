// Between the project's vectors and those in the physics library's header, which stands alone.
#pragma once

#include <topple/physics.h>

#include "common/math/quat.h"

static inline tp_vec3 vec3_to_physics(Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

static inline Vec3 vec3_from_physics(tp_vec3 v) {
    return vec3(v.x, v.y, v.z);
}

static inline bool physics_vec3_is_zero(tp_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline tp_quat quat_to_physics(Quat q) {
    return (tp_quat){q.x, q.y, q.z, q.w};
}

static inline Quat quat_from_physics(tp_quat q) {
    return (Quat){q.x, q.y, q.z, q.w};
}
