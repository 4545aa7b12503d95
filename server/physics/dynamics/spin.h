// Free rotation of a rigid body.
#pragma once

#include "server/physics/simd/vector.h"

/// rad: the most that one piece of a rotation turns.
#define SPIN_PIECE 0.25f

/// Rounds of the implicit rule: enough for a float's precision.
enum { SPIN_ROUNDS = 4 };

/// Turns a body with no torque on it for `time`, and returns that turn. The angular momentum is in
/// the body's axes, before and after.
///
/// The implicit midpoint rule on Euler's equations keeps the energy and the size of the momentum,
/// and its Cayley rotation keeps the momentum's direction in the world.
WIDE_INLINE WideQuat spin_freely(Wide3 *momentum, Wide3 inverse_inertia, Wide time) {
    const Wide3 coupling = {inverse_inertia.z - inverse_inertia.y,
                            inverse_inertia.x - inverse_inertia.z,
                            inverse_inertia.y - inverse_inertia.x};
    WideQuat rotation = xyzw(wide3(0, 0, 0), wide(1));
    for (Mask turning = wide_positive(time); mask_any(turning); turning = wide_positive(time)) {
        Wide3 start = *momentum, middle = start;
        Wide speed = length(mul(inverse_inertia, start));
        Wide piece = wide_min(time, SPIN_PIECE * wide_invert(speed));
        // A Cayley rotation falls short of its angle; the series of tan(x) / x makes that up.
        Wide squared = (speed * piece) * (speed * piece);
        Wide half = 0.5f * piece * (1.0f + squared * (1.0f / 12 + squared * (1.0f / 120)));

        Wide3 rate = scale(coupling, half);
        for (int i = 0; i < SPIN_ROUNDS; i++) {
            middle.x = start.x + rate.x * middle.y * middle.z;
            middle.y = start.y + rate.y * middle.z * middle.x;
            middle.z = start.z + rate.z * middle.x * middle.y;
        }
        WideQuat cayley = normalise_quat(xyzw(scale(mul(inverse_inertia, middle), half), wide(1)));
        rotation = select4(turning, compose(rotation, cayley), rotation);
        *momentum = select3(turning, add(middle, sub(middle, start)), start);
        time = time - piece;
    }
    return rotation;
}

/// The same in world axes. A lane with no time is left as it is, to the bit.
WIDE_INLINE void spin_body(WideQuat *orientation, Wide3 *angular_velocity, Wide3 inverse_inertia,
                           Wide time) {
    Mask turning =
        mask_and(wide_positive(time), wide_positive(dot(*angular_velocity, *angular_velocity)));
    if (!mask_any(turning)) return;
    Wide3 momentum = mul(unrotate(*orientation, *angular_velocity), invert3(inverse_inertia));
    WideQuat turned =
        renormalise_quat(compose(*orientation, spin_freely(&momentum, inverse_inertia, time)));
    *orientation = select4(turning, turned, *orientation);
    *angular_velocity =
        select3(turning, rotate(turned, mul(inverse_inertia, momentum)), *angular_velocity);
}
