#include "server/physics/dynamics/body.h"

#include "server/physics/convert.h"

/// The principal moments of a solid of 1 kg.
static Vec3 unit_inertia(tp_shape shape) {
    if (shape.kind == TP_BOX) {
        Vec3 size = vec3_from_public(shape.size), square = vec3_mul(size, size);
        return vec3_scale(vec3(square.y + square.z, square.z + square.x, square.x + square.y),
                          1.0f / 12);
    }
    // A tube and two half balls, each of which has its centre of mass 3r/8 beyond the tube's end.
    float r = shape.radius, h = shape.kind == TP_CAPSULE ? shape.length : 0;
    float tube = h / (h + 4 * r / 3), caps = 1 - tube, ball = 0.4f * r * r;
    float across = tube * (h * h / 12 + r * r / 4) + caps * (ball + h * h / 4 + 3 * h * r / 8);
    return vec3(across, tube * r * r / 2 + caps * ball, across);
}

static float margin_of_shape(const Body *body) {
    return float_min(SPECULATIVE_MARGIN, MARGIN_SHARE * body->inner_radius);
}

static void set_shape(Body *body, tp_shape shape) {
    if (shape.kind == TP_BOX)
        body->half = vec3_scale(vec3_from_public(shape.size), 0.5f);
    else
        body->radius = shape.radius;
    if (shape.kind == TP_CAPSULE) body->half.y = 0.5f * shape.length;
    body->inner_radius =
        body->radius + float_min(body->half.x, float_min(body->half.y, body->half.z));
    body->margin = margin_of_shape(body);
    body->slop = float_min(LINEAR_SLOP, SLOP_SHARE * body->inner_radius);
}

void body_set_acceleration(Body *body, Vec3 acceleration, bool can_sleep, float seconds) {
    body->acceleration = acceleration;
    // Sweeps leave acceleration out, so the margin makes room for a step's fall.
    float size = vec3_length(acceleration);
    body->margin = float_max(margin_of_shape(body), FALL_MARGIN * size * seconds * seconds);
    body->sleep_threshold =
        can_sleep ? float_clamp(SLEEP_FALL_SECONDS * size, MIN_SLEEP_SPEED, MAX_SLEEP_SPEED) : -1;
}

static void set_motion(Body *body, const tp_body_def *def, const Step *step) {
    Vec3 inertia = vec3_scale(unit_inertia(def->shape), def->mass);
    body->inverse_mass = 1 / def->mass;
    body->inverse_inertia = vec3(1 / inertia.x, 1 / inertia.y, 1 / inertia.z);
    body->velocity = vec3_from_public(def->velocity);
    body->angular_velocity = vec3_from_public(def->angular_velocity);
    body->linear_decay = float_power(def->linear_damping, 0.5f * step->seconds);
    body->angular_decay = float_power(def->angular_damping, 0.5f * step->seconds);
    Vec3 own = vec3_from_public(def->acceleration),
         gravity = vec3_from_public(step->settings.gravity);
    body_set_acceleration(body, vec3_add_scaled(own, gravity, def->feels_gravity ? 1 : 0),
                          def->can_sleep, step->seconds);
}

Body body_from_def(const tp_body_def *def, const Step *step) {
    Body body = {
        .position = vec3_from_public(def->position),
        .orientation = quat_normalise(quat_from_public(def->orientation)),
        .friction = def->friction,
        .restitution = def->restitution,
        .move_fraction = 1,
        .user_data = def->user_data,
    };
    set_shape(&body, def->shape);
    if (!def->is_static) set_motion(&body, def, step);
    return body;
}

Body body_ground(float friction, float restitution) {
    return (Body){.orientation = quat_identity(),
                  .move_fraction = 1,
                  .margin = SPECULATIVE_MARGIN,
                  .slop = LINEAR_SLOP,
                  .inner_radius = TP_WORLD_EXTENT,
                  .friction = friction,
                  .restitution = restitution};
}

static Vec3 scale_in_body_axes(const Body *body, Vec3 v, Vec3 factors) {
    return quat_rotate(body->orientation, vec3_mul(quat_unrotate(body->orientation, v), factors));
}

Vec3 body_apply_inertia(const Body *body, Vec3 angular_velocity) {
    if (body->inverse_mass == 0) return vec3(0, 0, 0);
    Vec3 inverse = body->inverse_inertia;
    return scale_in_body_axes(body, angular_velocity,
                              vec3(1 / inverse.x, 1 / inverse.y, 1 / inverse.z));
}

Vec3 body_apply_inverse_inertia(const Body *body, Vec3 angular_momentum) {
    return scale_in_body_axes(body, angular_momentum, body->inverse_inertia);
}
