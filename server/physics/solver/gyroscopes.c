#include "server/physics/solver/gyroscopes.h"

void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch, const Shapes *shapes) {
    array_clear(gyroscopes);
    for (uint32_t row = 0; batch->edge_count > 0 && row < batch->body_count; row++) {
        Vec3 spin = batch->velocity[row].angular;
        if (batch->airborne[row] > 0 || vec3_dot(spin, spin) < GYROSCOPE_SPIN * GYROSCOPE_SPIN)
            continue;
        const Body *body = &batch->bodies[batch->ids[row]];
        if (shapes_get(shapes, body->shape)->kind != CAPSULE_SHAPE) continue;
        Vec3 axis = quat_rotate(body->orientation, vec3(0, 1, 0));
        if (vec3_length(vec3_cross(spin, axis)) * batch->step_seconds < GYROSCOPE_TILT)
            array_push(gyroscopes,
                       (Gyroscope){row, axis, body->inverse_inertia.x / body->inverse_inertia.y});
    }
}

void gyroscopes_nutate(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Vec3 *spin = &batch->velocity[each.row].angular,
             *predicted = &batch->predicted[each.row].angular;
        float angle = each.ratio * vec3_dot(*spin, each.axis) * batch->substep;
        Vec3 turned = quat_rotate(quat_from_axis_angle(each.axis, angle), *spin);
        *predicted = vec3_add(*predicted, vec3_sub(turned, *spin));
        *spin = turned;
    }
}

void gyroscopes_rotate(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Body *body = &batch->bodies[batch->ids[each.row]];
        float roll = vec3_dot(body->rotation, each.axis);
        Vec3 tilt = vec3_add_scaled(body->rotation, each.axis, -roll);
        if (vec3_length(tilt) > 2 * GYROSCOPE_TILT) continue;  // it was knocked over
        Quat swing = quat_normalise((Quat){tilt.x / 2, tilt.y / 2, tilt.z / 2, 1});
        body->orientation = quat_normalise(
            quat_mul(swing, quat_mul(quat_from_axis_angle(each.axis, roll), body->orientation)));
        body->angular_velocity = quat_rotate(swing, body->angular_velocity);
        body->rotation = vec3(0, 0, 0);
    }
}
