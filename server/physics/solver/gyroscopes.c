#include "server/physics/solver/gyroscopes.h"

/// A body whose ratio of moments is greater is a wheel, and not a thin roller.
static const float WHEEL_RATIO = 0.5f;

/// Whether a contact holds the body up by its side, or a wheel by its rim. A top, which stands on
/// its end, is better left to the exact free rotation.
static bool rolls_on(const Batch *batch, const Edge *edge, const Gyroscope *gyroscope) {
    const uint32_t slot = edge->contact->slot;
    if (edge->contact->load <= 0) return false;
    bool is_curved = batch->bodies[batch->ids[gyroscope->row]].radius > 0
                     || (batch->rollings && batch->rollings[slot].radius > 0);
    return is_curved
           && (gyroscope->is_wheel
               || fabsf(vec3_dot(gyroscope->axis, batch->manifolds[slot].normal)) < GYROSCOPE_TILT);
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

/// rad in a step: a body whose axis swings further is tumbling.
static float most_tilt(const Gyroscope *gyroscope) {
    return gyroscope->is_wheel ? MAX_ARM_TURN : GYROSCOPE_TILT;
}

static bool are_alike(float a, float b) {
    return fabsf(a - b) < 0.01f * a;
}

/// Returns false if no two of its moments are alike.
static bool find_symmetry(const Body *body, Gyroscope *gyroscope) {
    static const Vec3 axes[3] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    const float inverse[3] = {body->inverse_inertia.y, body->inverse_inertia.z,
                              body->inverse_inertia.x};
    for (int i = 0; i < 3; i++) {
        if (!are_alike(inverse[(i + 2) % 3], inverse[(i + 1) % 3])) continue;
        gyroscope->first_axis = gyroscope->axis = quat_rotate(body->orientation, axes[i]);
        gyroscope->ratio = inverse[(i + 2) % 3] / inverse[i];
        return true;
    }
    return false;
}

void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch, const Bodies *bodies) {
    array_clear(gyroscopes);
    for (uint32_t row = 0; batch->edge_count > 0 && row < batch->body_count; row++) {
        Vec3 spin = batch->velocity[row].angular;
        if (batch->airborne[row] > 0 || vec3_dot(spin, spin) < SLOW_SPIN * SLOW_SPIN) continue;
        const BodyId id = batch->ids[row];
        const ShapeType kind = bodies_shape(bodies, id)->kind;
        const bool is_general =
            batch->rollings && (kind == CYLINDER_SHAPE || kind == COMPOUND_SHAPE);
        Gyroscope found = {.row = row};
        if ((kind != CAPSULE_SHAPE && !is_general) || bodies->flags.items[id] & BODY_JOINTED
            || !find_symmetry(&batch->bodies[id], &found))
            continue;
        found.is_wheel = is_general && found.ratio > WHEEL_RATIO;
        if ((found.is_wheel || vec3_dot(spin, spin) >= GYROSCOPE_SPIN * GYROSCOPE_SPIN)
            && vec3_length(vec3_cross(spin, found.axis)) * batch->step_seconds < most_tilt(&found))
            array_push(gyroscopes, found);
    }
    if (gyroscopes->count > 0) keep_rollers(gyroscopes, batch);
}

static Vec3 nutate_roller(const Gyroscope *each, Vec3 spin, float time) {
    float angle = each->ratio * vec3_dot(spin, each->axis) * time;
    return quat_rotate(quat_from_axis_angle(each->axis, angle), spin);
}

/// L / I_across = w + (ratio - 1) (w . axis) axis, about which the axis turns. The solver has
/// changed the spin with the inertia that the step began with, so that tells the change of L.
static Vec3 nutate_wheel(Gyroscope *each, Vec3 spin, float time) {
    const Vec3 change = vec3_sub(spin, each->spin), first = each->first_axis;
    each->momentum =
        vec3_add(each->momentum,
                 vec3_add_scaled(change, first, (each->ratio - 1) * vec3_dot(change, first)));
    const Quat turn = quat_from_axis_angle(vec3_normalise_or(each->momentum, first),
                                           vec3_length(each->momentum) * time);
    each->axis = vec3_normalise_or(quat_rotate(turn, each->axis), first);
    each->spin = vec3_add_scaled(each->momentum, each->axis,
                                 (1 / each->ratio - 1) * vec3_dot(each->momentum, each->axis));
    return each->spin;
}

/// A velocity stands for the middle of its substep, so a step begins and ends with half of one.
void gyroscopes_nutate(Gyroscopes *gyroscopes, const Batch *batch) {
    const float time = batch->now > 0 ? batch->substep : 0.5f * batch->substep;
    for (Gyroscope *each = gyroscopes->items; each < gyroscopes->items + gyroscopes->count;
         each++) {
        Vec3 *spin = &batch->velocity[each->row].angular,
             *predicted = &batch->predicted[each->row].angular;
        Vec3 turned = each->is_wheel ? nutate_wheel(each, *spin, time)
                                     : nutate_roller(each, *spin, batch->substep);
        *predicted = vec3_add(*predicted, vec3_sub(turned, *spin));
        *spin = turned;
    }
}

void gyroscopes_rotate(const Gyroscopes *gyroscopes, const Batch *batch) {
    for (size_t i = 0; i < gyroscopes->count; i++) {
        Gyroscope each = gyroscopes->items[i];
        Body *body = &batch->bodies[batch->ids[each.row]];
        if (each.is_wheel)
            body->angular_velocity =
                nutate_wheel(&each, body->angular_velocity, 0.5f * batch->substep);
        const Vec3 first = each.first_axis,
                   mean =
                       each.is_wheel ? vec3_normalise_or(vec3_add(first, each.axis), first) : first;
        float roll = vec3_dot(body->rotation, mean);
        Vec3 tilt = vec3_add_scaled(body->rotation, mean, -roll);
        if (vec3_length(tilt) > 2 * most_tilt(&each)) continue;  // it was knocked over
        // What is turned here is not swept, so a blow must not swing its rim into something.
        if (body->deflected_at > 0
            && vec3_length(tilt) * body->core_radius > CONTINUOUS_DEPTH * body->inner_radius)
            continue;
        Quat swing = quat_from_axis_angle(vec3_normalise_or(tilt, first), vec3_length(tilt));
        body->orientation = quat_normalise(
            quat_mul(swing, quat_mul(quat_from_axis_angle(first, roll), body->orientation)));
        if (!each.is_wheel) body->angular_velocity = quat_rotate(swing, body->angular_velocity);
        body->rotation = vec3(0, 0, 0);
    }
}
