// Free rotation of one body, with the same bits as the kernels give it.
#pragma once

#include "common/math/quat.h"

/// The angular velocity is in world axes, and the inverse inertia in the body's principal ones.
void rotate_freely(Quat *orientation, Vec3 *angular_velocity, Vec3 inverse_inertia, float time);
