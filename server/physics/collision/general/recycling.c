#include "server/physics/collision/general/recycling.h"

/// No less than the length, and quicker.
static float size_of(Vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

/// The rotation vector, with the length of its chord.
static Vec3 turn_between(Quat from, Quat to) {
    Quat change = {to.x - from.x, to.y - from.y, to.z - from.z, to.w - from.w};
    Quat turn = quat_mul(change, quat_conjugate(from));
    return vec3(2 * turn.x, 2 * turn.y, 2 * turn.z);
}

bool recycling_holds(PairMemory *memory, const Body *a, const Body *b, float seconds,
                     Drift *drift) {
    const Vec3 offset =
        vec3_add(vec3_sub(b->position, a->position), vec3_sub(b->remainder, a->remainder));
    if (memory->allowance > 0) {
        *drift = (Drift){vec3_sub(offset, memory->offset), turn_between(memory->a, a->orientation),
                         turn_between(memory->b, b->orientation)};
        // The last term ends it before rounding can add up.
        memory->allowance -= size_of(drift->shift) + size_of(drift->turn_a) * a->core_radius
                             + size_of(drift->turn_b) * b->core_radius + 2e-3f * b->slop;
    }
    memory->offset = offset;
    memory->a = a->orientation;
    memory->b = b->orientation;
    const Vec3 velocity = vec3_sub(vec3_add(b->velocity, b->midpoint_delta),
                                   vec3_add(a->velocity, a->midpoint_delta));
    return memory->allowance
           > seconds
                 * (size_of(velocity) + size_of(a->angular_velocity) * a->core_radius
                    + size_of(b->angular_velocity) * b->core_radius);
}

void recycling_allow(PairMemory *memory, const Touch *touches, int count, float clearance,
                     float slop) {
    memory->allowance = clearance + RECYCLED_SLOPS * slop;
    for (int i = 0; i < count; i++)
        if (touches[i].time > 0 || touches[i].rolling.radius > 0) memory->allowance = 0;
}

bool recycling_follow(const Manifold *manifold, const Drift *drift, Touch *touch) {
    const Vec3 normal = manifold->normal, offset = vec3_sub(manifold->arm_a, manifold->arm_b);
    const ContactFrame frame = contact_frame(normal);
    // A point at r from B's centre closes by n . (shift + turn_b x r - turn_a x (offset + r)).
    const float common =
        vec3_dot(normal, vec3_sub(drift->shift, vec3_cross(drift->turn_a, offset)));
    const Vec3 tilt = vec3_cross(normal, vec3_sub(drift->turn_b, drift->turn_a));
    *touch = (Touch){
        .normal = vec3_normalise_or(vec3_add(normal, vec3_cross(drift->turn_a, normal)), normal),
        .distance = NO_GAP,
        .friction = manifold->friction,
        .inherits = 1};
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        touch->points[i].gap = NO_GAP;
        if (manifold->gap[i] == NO_GAP) continue;
        Vec3 arm = vec3_add(manifold->arm_b, manifold_point(manifold, &frame, i));
        touch->points[i] = (PatchPoint){vec3_add(arm, vec3_cross(drift->turn_b, arm)),
                                        manifold->gap[i] + (common + vec3_dot(tilt, arm))};
        touch->distance = float_min(touch->distance, touch->points[i].gap);
    }
    return manifold->gap[0] != NO_GAP;
}
