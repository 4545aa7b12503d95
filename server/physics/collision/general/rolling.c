#include "server/physics/collision/general/rolling.h"

/// The square of the sine by which a cylinder's end must tilt for it to roll on its rim.
static const float RIM_TILT = 0.001f;

/// As the solver has it: past MAX_ARM_TURN, a body's arms are held still.
static Vec3 slow_spin(const Flight *flight, int side) {
    Vec3 spin = flight->side[side].body->angular_velocity;
    return vec3_length(spin) * flight->seconds < MAX_ARM_TURN ? spin : vec3(0, 0, 0);
}

/// Returns the radius on which the shape rolls, or 0, and writes the velocity with which its
/// surface passes through the contact.
static float roll_of(const Convex *convex, Vec3 spin, Vec3 outwards, Vec3 *passing) {
    *passing = vec3_scale(vec3_cross(spin, outwards), convex->radius);
    if (convex->kind != CYLINDER_SHAPE) return convex->radius;
    const Vec3 axis = convex->axes.axis[1];
    const float upright = vec3_dot(axis, outwards), tilt = 1 - upright * upright;
    if (tilt < RIM_TILT) return 0;
    // Of a spin made of parts about its axis, the normal and the rim, only the first passes by.
    const float axial = (vec3_dot(spin, axis) - upright * vec3_dot(spin, outwards)) / tilt;
    *passing = vec3_scale(vec3_cross(axis, outwards), axial * convex->half.x / sqrtf(tilt));
    return convex->half.x;
}

Rolling rolling_at(const Flight *flight, const Child children[2], const Touch *touch) {
    Rolling rolling = {0};
    if (!convex_is_curved(&children[0].convex) && !convex_is_curved(&children[1].convex))
        return rolling;
    const Vec3 spin_a = slow_spin(flight, 0), spin_b = slow_spin(flight, 1);
    const float a = roll_of(&children[0].convex, spin_a, touch->normal, &rolling.passing_a),
                b = roll_of(&children[1].convex, spin_b, vec3_negate(touch->normal),
                            &rolling.passing_b);
    rolling.radius = a > 0 && b > 0 ? float_min(a, b) : a + b;
    rolling.a_is_round = a > 0 ? 1.0f : 0;
    if (a == 0 || b > 0) return rolling;

    // On a flat B, the point goes where the round A takes it.
    const Vec3 point = touch->points[0].point;
    Vec3 carried = vec3_sub(vec3_cross(spin_a, vec3_sub(point, flight->side[0].centre)),
                            vec3_add(rolling.passing_a, flight->velocity));
    rolling.passing_b = vec3_sub(vec3_cross(spin_b, point), carried);
    return rolling;
}
