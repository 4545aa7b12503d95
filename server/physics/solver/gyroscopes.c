#include "server/physics/solver/gyroscopes.h"

/// Whether a contact holds the body up by its side. A top, which stands on its end, is better left
/// to the exact free rotation.
static bool rolls_on(const Batch *batch, const Edge *edge, Vec3 axis) {
    return edge->contact->load > 0
           && fabsf(vec3_dot(axis, batch->manifolds[edge->contact->slot].normal)) < GYROSCOPE_TILT;
}

static int by_row(const void *row, const void *gyroscope) {
    uint32_t a = *(const uint32_t *)row, b = ((const Gyroscope *)gyroscope)->row;
    return (a > b) - (a < b);
}

static void keep_rollers(Gyroscopes *gyroscopes, const Batch *batch) {
    for (const Edge *edge = batch->edges; edge < batch->edges + batch->edge_count; edge++) {
        for (int side = 0; side < 2; side++) {
            Gyroscope *found = bsearch(side ? &edge->row_b : &edge->row_a, gyroscopes->items,
                                       gyroscopes->count, sizeof *found, by_row);
            if (found) found->rolls |= rolls_on(batch, edge, found->axis);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < gyroscopes->count; i++)
        if (gyroscopes->items[i].rolls) gyroscopes->items[kept++] = gyroscopes->items[i];
    gyroscopes->count = kept;
}

void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch, const Bodies *bodies) {
    array_clear(gyroscopes);
    for (uint32_t row = 0; batch->edge_count > 0 && row < batch->body_count; row++) {
        Vec3 spin = batch->velocity[row].angular;
        if (batch->airborne[row] > 0 || vec3_dot(spin, spin) < GYROSCOPE_SPIN * GYROSCOPE_SPIN)
            continue;
        BodyId id = batch->ids[row];
        const ShapeType kind = bodies_shape(bodies, id)->kind;
        if ((kind != CAPSULE_SHAPE && kind != CYLINDER_SHAPE)
            || bodies->flags.items[id] & BODY_JOINTED)
            continue;
        const Body *body = &batch->bodies[id];
        Vec3 axis = quat_rotate(body->orientation, vec3(0, 1, 0));
        float ratio = body->inverse_inertia.x / body->inverse_inertia.y;
        if (vec3_length(vec3_cross(spin, axis)) * batch->step_seconds < GYROSCOPE_TILT)
            array_push(gyroscopes, (Gyroscope){row, axis, ratio, false});
    }
    if (gyroscopes->count > 0) keep_rollers(gyroscopes, batch);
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
