#include "server/physics/gyroscopes.h"

/// rad/s: a slower body turns too little in a step to need this.
static const float LEAST_SPIN = 10;

/// rad in a step: a body whose axis tilts by more is tumbling, and not rolling.
static const float MOST_TILT = 0.15f;

void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch) {
    array_clear(gyroscopes);
    for (uint32_t row = 0; batch->link_count > 0 && row < batch->body_count; row++) {
        Vec3 spin = batch->velocity[row].angular;
        if (batch->airborne[row] > 0 || vec3_dot(spin, spin) < LEAST_SPIN * LEAST_SPIN) continue;
        const Body *body = &batch->bodies[batch->ids[row]];
        if (body_shape_kind(body) != TP_CAPSULE) continue;
        Vec3 axis = quat_rotate(body->orientation, vec3(0, 1, 0));
        if (vec3_length(vec3_cross(spin, axis)) * STEP_SECONDS < MOST_TILT)
            array_push(gyroscopes,
                       (Gyroscope){row, axis, body->inverse_inertia.x / body->inverse_inertia.y});
    }
}

void gyroscopes_nutate(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Vec3 *spin = &batch->velocity[each.row].angular, *guess = &batch->guess[each.row].angular;
        float angle = each.ratio * vec3_dot(*spin, each.axis) * batch->substep;
        Vec3 turned = quat_rotate(quat_from_axis_angle(each.axis, angle), *spin);
        *guess = vec3_add(*guess, vec3_sub(turned, *spin));
        *spin = turned;
    }
}

void gyroscopes_turn(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Body *body = &batch->bodies[batch->ids[each.row]];
        float roll = vec3_dot(body->turn, each.axis);
        Vec3 tilt = vec3_add_scaled(body->turn, each.axis, -roll);
        if (vec3_length(tilt) > 2 * MOST_TILT) continue;  // it was knocked over
        Quat swing = quat_normalise((Quat){tilt.x / 2, tilt.y / 2, tilt.z / 2, 1});
        body->orientation = quat_normalise(
            quat_mul(swing, quat_mul(quat_from_axis_angle(each.axis, roll), body->orientation)));
        body->angular_velocity = quat_rotate(swing, body->angular_velocity);
        body->turn = vec3(0, 0, 0);
    }
}
