#include "server/physics/dynamics/body.h"

#include "server/physics/dynamics/limit.h"
#include "server/physics/geometry/double3.h"

static float margin_of_shape(const Body *body) {
    return float_min(SPECULATIVE_MARGIN, MARGIN_SHARE * body->inner_radius);
}

void body_set_shape(Body *body, const Shape *shape) {
    body->half = shape->half;
    body->radius = shape->radius;
    body->core_radius = shape_is_primitive(shape) ? vec3_length(shape->half) : shape->outer_radius;
    body->inner_radius = shape->inner_radius;
    body->margin = margin_of_shape(body);
    body->slop = float_min(LINEAR_SLOP, SLOP_SHARE * body->inner_radius);
}

void body_set_pose(Body *body, const Shape *shape, tp_vec3 position, tp_quat orientation) {
    Transform origin = {vec3_from_public(position), quat_normalise(quat_from_public(orientation))};
    Transform centre = shape_centre_from_origin(shape, origin);
    body->position = centre.position;
    body->orientation = centre.orientation;
}

void body_stop(Body *body) {
    body->velocity = body->angular_velocity = body->translation = body->rotation =
        body->midpoint_delta = vec3(0, 0, 0);
    body->deflected_at = 0;
    body->move_fraction = 1;
}

void body_push(Body *body, Vec3 impulse, Vec3 arm) {
    Vec3 spin = body_apply_inverse_inertia(body, vec3_cross(arm, impulse));
    body->velocity =
        vec3_limit(vec3_add_scaled(body->velocity, impulse, body->inverse_mass), TP_MAX_SPEED);
    body->angular_velocity = vec3_limit(vec3_add(body->angular_velocity, spin), TP_MAX_SPIN);
}

Quat body_turned(const Body *body, Vec3 rotation) {
    float angle = vec3_length(rotation);
    if (angle < 1e-12f) return body->orientation;
    Quat turn = quat_from_axis_angle(vec3_scale(rotation, 1 / angle), angle);
    return quat_normalise(quat_mul(turn, body->orientation));
}

void body_set_margin(Body *body, float least, float seconds) {
    // Sweeps leave acceleration out, so the margin makes room for a step's fall.
    float fall = FALL_MARGIN * vec3_length(body->acceleration) * seconds * seconds;
    body->margin = float_max(float_max(margin_of_shape(body), fall), least);
}

void body_set_acceleration(Body *body, Vec3 acceleration, bool can_sleep, float seconds) {
    body->acceleration = acceleration;
    float size = vec3_length(acceleration);
    body_set_margin(body, 0, seconds);
    body->sleep_threshold =
        can_sleep ? float_clamp(SLEEP_FALL_SECONDS * size, MIN_SLEEP_SPEED, MAX_SLEEP_SPEED) : -1;
}

void body_set_mass(Body *body, const Shape *shape, float mass) {
    Vec3 inertia = vec3_scale(shape->unit_inertia, mass);
    body->inverse_mass = 1 / mass;
    body->inverse_inertia = vec3(1 / inertia.x, 1 / inertia.y, 1 / inertia.z);
}

static void set_motion(Body *body, const tp_body_def *def, const Shape *shape, const Step *step) {
    body_set_mass(body, shape, def->mass);
    body->linear_decay = float_power(def->linear_damping, 0.5f * step->seconds);
    body->angular_decay = float_power(def->angular_damping, 0.5f * step->seconds);
    Vec3 own = vec3_from_public(def->acceleration),
         gravity = vec3_from_public(step->settings.gravity);
    body->force = vec3_from_public(def->force);
    body->torque = vec3_from_public(def->torque);
    if (body_is_forced(body)) own = vec3_add_scaled(own, body->force, body->inverse_mass);
    body_set_acceleration(body, vec3_add_scaled(own, gravity, def->feels_gravity ? 1 : 0),
                          def->can_sleep, step->seconds);
}

Body body_from_def(const tp_body_def *def, const Shape *shape, const Step *step) {
    Body body = {

        .friction = def->friction,
        .restitution = def->restitution,
        .move_fraction = 1,
        .user_data = def->user_data,
    };
    body_set_pose(&body, shape, def->position, def->orientation);
    body_set_shape(&body, shape);
    if (def->is_static) return body;
    body.velocity = vec3_from_public(def->velocity);
    body.angular_velocity = vec3_from_public(def->angular_velocity);
    if (!def->is_kinematic) set_motion(&body, def, shape, step);
    return body;
}

Vec3 body_reshape(Body *body, const Shape *from, const Shape *to) {
    Quat own = quat_mul(body->orientation, quat_conjugate(from->axes));
    Double3 shift =
        double3_rotate(own, double3_sub(double3_from(to->centre), double3_from(from->centre)));
    body_place_from(body, body, double3_round(shift));
    body->orientation = quat_normalise(quat_mul(own, to->axes));
    Vec3 gain = vec3_cross(body->angular_velocity, double3_round(shift));
    body->velocity = vec3_limit(vec3_add(body->velocity, gain), TP_MAX_SPEED);
    body_set_shape(body, to);
    return double3_round(shift);
}

void body_scale_mass(Body *body, const Shape *shape, double share, float seconds) {
    Vec3 unforced = vec3_add_scaled(body->acceleration, body->force, -body->inverse_mass);
    float mass = float_max((float)(share / (double)body->inverse_mass), TP_MIN_MASS);
    body_set_mass(body, shape, mass);
    body->force = vec3_limit(body->force, mass * TP_MAX_ACCELERATION);
    body_set_acceleration(body, vec3_add_scaled(unforced, body->force, body->inverse_mass),
                          body->sleep_threshold >= 0, seconds);
    body->midpoint_delta = vec3(0, 0, 0);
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
