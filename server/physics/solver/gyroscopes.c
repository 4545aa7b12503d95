#include "server/physics/solver/gyroscopes.h"

/// Whether a contact holds the body up by its side. A top, which stands on its end, is better left
/// to the exact free rotation. A cylinder rolls on its rim at any tilt.
static bool rolls_on(const Batch *batch, const Edge *edge, const Gyroscope *gyroscope) {
    const Vec3 axis = gyroscope->axis;
    if (gyroscope->is_cylinder)
        return edge->contact->load > 0 && batch->rollings[edge->contact->slot].radius > 0;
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
            if (found) found->rolls |= rolls_on(batch, edge, found);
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
        if (batch->airborne[row] > 0 || vec3_dot(spin, spin) < SLOW_SPIN * SLOW_SPIN) continue;
        BodyId id = batch->ids[row];
        const ShapeType kind = bodies_shape(bodies, id)->kind;
        const bool is_fast = vec3_length(spin) >= GYROSCOPE_SPIN;
        if (!((kind == CAPSULE_SHAPE && is_fast) || (kind == CYLINDER_SHAPE && batch->rollings))
            || bodies->flags.items[id] & BODY_JOINTED)
            continue;
        const Body *body = &batch->bodies[id];
        Vec3 axis = quat_rotate(body->orientation, vec3(0, 1, 0));
        float ratio = body->inverse_inertia.x / body->inverse_inertia.y;
        if (vec3_length(vec3_cross(spin, axis)) * batch->step_seconds < GYROSCOPE_TILT)
            array_push(gyroscopes,
                       (Gyroscope){row, axis, ratio, .is_cylinder = kind == CYLINDER_SHAPE});
    }
    if (gyroscopes->count > 0) keep_rollers(gyroscopes, batch);
}

/// In axes that swing with its own, which keeps a thin body's inertia where the solver has it.
static Vec3 nutate_capsule(const Gyroscope *each, Vec3 spin, float time) {
    float angle = each->ratio * vec3_dot(spin, each->axis) * time;
    return quat_rotate(quat_from_axis_angle(each->axis, angle), spin);
}

/// In the world's axes, since a rim's contact is far from the axis and would slip in any others.
/// The axis turns about L / I_across = w + (ratio - 1) (w . a) a, which stays as it is.
static Vec3 nutate_cylinder(Gyroscope *each, Vec3 spin, float time) {
    const float excess = (each->ratio - 1) * vec3_dot(spin, each->axis);
    const Vec3 momentum = vec3_add_scaled(spin, each->axis, excess);
    const Quat turn =
        quat_from_axis_angle(vec3_normalise_or(momentum, each->axis), vec3_length(momentum) * time);
    each->axis = vec3_normalise_or(quat_rotate(turn, each->axis), each->axis);
    return vec3_add_scaled(momentum, each->axis, -excess);
}

/// A velocity stands for the middle of its substep, so a step begins and ends with half of one.
void gyroscopes_nutate(Gyroscopes *gyroscopes, const Batch *batch) {
    const float time = batch->now > 0 ? batch->substep : 0.5f * batch->substep;
    for (Gyroscope *each = gyroscopes->items; each < gyroscopes->items + gyroscopes->count;
         each++) {
        Vec3 *spin = &batch->velocity[each->row].angular,
             *predicted = &batch->predicted[each->row].angular;
        Vec3 turned = each->is_cylinder ? nutate_cylinder(each, *spin, time)
                                        : nutate_capsule(each, *spin, batch->substep);
        *predicted = vec3_add(*predicted, vec3_sub(turned, *spin));
        *spin = turned;
    }
}

void gyroscopes_rotate(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Body *body = &batch->bodies[batch->ids[each.row]];
        if (each.is_cylinder)
            body->angular_velocity =
                nutate_cylinder(&each, body->angular_velocity, 0.5f * batch->substep);
        const Vec3 first = quat_rotate(body->orientation, vec3(0, 1, 0)),
                   mean = each.is_cylinder ? vec3_normalise_or(vec3_add(first, each.axis), first)
                                           : first;
        float roll = vec3_dot(body->rotation, mean);
        Vec3 tilt = vec3_add_scaled(body->rotation, mean, -roll);
        if (vec3_length(tilt) > 2 * GYROSCOPE_TILT) continue;  // it was knocked over
        Quat swing = quat_normalise((Quat){tilt.x / 2, tilt.y / 2, tilt.z / 2, 1});
        body->orientation = quat_normalise(
            quat_mul(swing, quat_mul(quat_from_axis_angle(first, roll), body->orientation)));
        if (!each.is_cylinder) body->angular_velocity = quat_rotate(swing, body->angular_velocity);
        body->rotation = vec3(0, 0, 0);
    }
}
