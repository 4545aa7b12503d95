#include "server/physics/dynamics/free_rotation.h"

#define SIMD_HEADER "server/physics/simd/portable.h"
#include "server/physics/dynamics/spin.h"

void rotate_freely(Quat *orientation, Vec3 *angular_velocity, Vec3 inverse_inertia, float time) {
    WideQuat q = {orientation->x, orientation->y, orientation->z, orientation->w};
    Wide3 spin = {angular_velocity->x, angular_velocity->y, angular_velocity->z};
    spin_body(&q, &spin, (Wide3){inverse_inertia.x, inverse_inertia.y, inverse_inertia.z}, time);
    *orientation = (Quat){q.x, q.y, q.z, q.w};
    *angular_velocity = vec3(spin.x, spin.y, spin.z);
}
