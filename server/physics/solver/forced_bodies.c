#include "server/physics/solver/forced_bodies.h"

#include "server/physics/dynamics/limit.h"

/// Of a step's gain from a body's acceleration: a smaller change of velocity may be rounding.
static const float ROUNDING = 1e-5f;

void forced_bodies_find(ForcedBodies *forced, const Batch *batch, const BodyFlags *flags) {
    array_clear(forced);
    for (uint32_t row = 0; row < batch->body_count; row++) {
        if (!(flags[batch->ids[row]] & BODY_FORCED)) continue;
        const Body *body = &batch->bodies[batch->ids[row]];
        Vec3 acceleration = vec3_limit(body_apply_inverse_inertia(body, body->torque),
                                       2 * TP_MAX_SPIN / batch->step_seconds);
        array_push(forced, (ForcedBody){row, acceleration, batch->velocity[row]});
    }
}

void forced_bodies_warm_start(const ForcedBodies *forced, const Batch *batch) {
    for (size_t i = 0; i < forced->count; i++) {
        Vec3 *delta = &batch->warm_delta[forced->items[i].row].angular;
        *delta = vec3_add_scaled(*delta, forced->items[i].angular_acceleration, batch->substep);
    }
}

/// Whether it gained a fair share of what its force and torque would give it if it were free. Both
/// sides are in watts.
static bool is_yielding(const Body *body, const ForcedBody *forced, Spatial end, float seconds) {
    float gained = vec3_dot(body->force, vec3_sub(end.linear, forced->start.linear))
                   + vec3_dot(body->torque, vec3_sub(end.angular, forced->start.angular));
    float unopposed = vec3_dot(body->force, body->force) * body->inverse_mass
                      + vec3_dot(body->torque, forced->angular_acceleration);
    float noise = ROUNDING * vec3_length(body->acceleration)
                  * (vec3_length(body->force) + vec3_length(body->torque) / body->inner_radius);
    return gained > (SLEEP_NOISE_SHARE * unopposed + noise) * seconds;
}

void forced_bodies_finish(const ForcedBodies *forced, const Batch *batch) {
    const float seconds = batch->step_seconds;
    for (size_t i = 0; i < forced->count; i++) {
        const ForcedBody *each = &forced->items[i];
        Body *body = &batch->bodies[batch->ids[each->row]];
        if (is_yielding(body, each, batch->velocity[each->row], seconds)) body->sleep_time = 0;

        // Turning by each substep's final spin goes too far, as falling does in store_bodies.
        Vec3 gain = vec3_sub(batch->velocity[each->row].angular, each->start.angular);
        Vec3 from_contacts = vec3_add_scaled(gain, each->angular_acceleration, -seconds);
        if (batch->edge_count + batch->joint_count > 0
            && vec3_length(from_contacts) > 1e-3f * vec3_length(gain))
            continue;
        Vec3 *rotation = &batch->delta_pose[each->row].angular;
        *rotation = vec3_add_scaled(*rotation, each->angular_acceleration,
                                    -0.5f * seconds * batch->substep);
    }
}
