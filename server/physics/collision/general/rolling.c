#include "server/physics/collision/general/rolling.h"

/// The square of the sine by which a cylinder's end must tilt for it to roll on its rim.
static const float RIM_TILT = 0.001f;

/// As the solver has it: past MAX_ARM_TURN, a body's arms are held still.
static Vec3 slow_spin(const Flight *flight, int side) {
    Vec3 spin = flight->side[side].body->angular_velocity;
    return vec3_length(spin) * flight->seconds < MAX_ARM_TURN ? spin : vec3(0, 0, 0);
}

/// How far the surface is from flat at the contact: 1 for a ball, and for a cylinder the square of
/// the sine by which its end tilts.
static float roundness(const Convex *convex, Vec3 normal) {
    if (convex->kind != CYLINDER_SHAPE) return convex->radius > 0 ? 1 : 0;
    const float upright = vec3_dot(convex->axes.axis[1], normal);
    return 1 - upright * upright;
}

/// The velocity with which a round surface passes through the contact, for its spin against the
/// normal's.
static Vec3 passing_velocity(const Convex *convex, Vec3 spin, Vec3 outwards) {
    if (convex->kind != CYLINDER_SHAPE)
        return vec3_scale(vec3_cross(spin, outwards), convex->radius);
    const Vec3 axis = convex->axes.axis[1];
    const float tilt = roundness(convex, outwards);
    // Of a spin made of parts about its axis, the normal and the rim, only the first passes by.
    const float axial =
        (vec3_dot(spin, axis) - vec3_dot(axis, outwards) * vec3_dot(spin, outwards)) / tilt;
    return vec3_scale(vec3_cross(axis, outwards), axial * convex->half.x / sqrtf(tilt));
}

static float rolling_radius(const Convex *convex) {
    return convex->kind == CYLINDER_SHAPE ? convex->half.x : convex->radius;
}

Rolling rolling_at(const Flight *flight, const Child children[2], const Touch *touch) {
    const Convex *a = &children[0].convex, *b = &children[1].convex;
    const float of_a = roundness(a, touch->normal), of_b = roundness(b, touch->normal);
    const bool a_rolls = of_a > float_max(RIM_TILT, 0.1f * of_b),
               b_rolls = of_b > float_max(RIM_TILT, 0.1f * of_a);
    Rolling rolling = {.a_is_round = a_rolls ? 1.0f : 0};
    if (!a_rolls && !b_rolls) return rolling;

    // The normal turns with a surface that is flat.
    const Vec3 spin_a = slow_spin(flight, 0), spin_b = slow_spin(flight, 1);
    rolling.radius =
        float_min(a_rolls ? rolling_radius(a) : INFINITY, b_rolls ? rolling_radius(b) : INFINITY);
    if (a_rolls)
        rolling.passing_a =
            passing_velocity(a, b_rolls ? spin_a : vec3_sub(spin_a, spin_b), touch->normal);
    if (b_rolls) {
        rolling.passing_b = passing_velocity(b, a_rolls ? spin_b : vec3_sub(spin_b, spin_a),
                                             vec3_negate(touch->normal));
        return rolling;
    }

    // On a flat B, the point goes where the round A takes it.
    const Vec3 point = touch->points[0].point;
    Vec3 carried = vec3_sub(vec3_cross(spin_a, vec3_sub(point, flight->side[0].centre)),
                            vec3_add(rolling.passing_a, flight->velocity));
    rolling.passing_b = vec3_sub(vec3_cross(spin_b, point), carried);
    return rolling;
}
