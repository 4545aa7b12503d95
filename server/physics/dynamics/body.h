// A body as the kernels see it: rows of four floats, which they gather a row at a time.
// A kernel names a row by its first field and finds the fourth as `.w`, so the order matters.
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include <topple/physics.h>

#include "common/math/quat.h"
#include "server/physics/dynamics/shapes.h"
#include "server/physics/rows.h"
#include "server/physics/step.h"
#include "server/physics/tunables.h"

/// An index into the world's bodies. The first is the ground, whether or not the world has one.
typedef uint32_t BodyId;
enum { GROUND = 0 };

/// Its pose is that of its centre of mass and its principal axes.
typedef struct {
    // Where it is.
    alignas(64) Vec3 position;
    float margin;  // m: contacts begin this far from the surface
    Quat orientation;
    Vec3 half;  // with `radius`, a copy of its shape's, for the kernels
    float radius;
    Vec3 remainder;  // m: what `position` is too coarse to hold, far from the origin
    float slop;      // m: an overlap this small is no collision

    // How it moves. Only a dynamic body has the inverses, and a static one has no velocities.
    Vec3 velocity;
    float inverse_mass;
    Vec3 angular_velocity;  // world axes
    float friction;
    Vec3 inverse_inertia;  // about the body's own axes
    float restitution;
    Vec3 midpoint_delta;  // m/s: what free fall adds in half a step; zero if anything holds it up
    float deflected_at;   // s into this step of the last impact that changed its path; else 0

    // The delta pose that the solver chose for this step.
    Vec3 translation;
    float path_length;    // m: the most that any of its points travels, as planned or as solved
    Vec3 rotation;        // rad, in world axes: the mean angular velocity times the step
    float move_fraction;  // the fraction of that move which continuous collision lets it make

    float linear_decay, angular_decay;  // the fraction of velocity kept over half a step
    float inner_radius;                 // m: its shape's
    float sleep_threshold;              // m/s; negative for a body that may not sleep

    Vec3 acceleration;    // gravity and `force` included
    float sleep_time;     // s for which it has been slow enough to sleep
    Vec3 sleep_velocity;  // m/s when that time began
    float core_radius;    // m from the centre to the furthest point, less `radius`

    uint64_t user_data;
    uint32_t generation;
    BodyId next_sleeper;  // a ring through the island that it sleeps in

    Vec3 force;  // N at the centre of mass; `acceleration` has it too
    ShapeId shape;
    Vec3 torque;       // N m
    uint32_t applied;  // one more than its place among the applied forces, or 0
} Body;

ASSERT_ROW(Body, position, margin);
ASSERT_ROW(Body, half, radius);
ASSERT_ROW(Body, remainder, slop);
ASSERT_ROW(Body, velocity, inverse_mass);
ASSERT_ROW(Body, angular_velocity, friction);
ASSERT_ROW(Body, inverse_inertia, restitution);
ASSERT_ROW(Body, midpoint_delta, deflected_at);
ASSERT_ROW(Body, translation, path_length);
ASSERT_ROW(Body, rotation, move_fraction);
ASSERT_IN_ROW(Body, linear_decay, angular_decay, 1);
ASSERT_IN_ROW(Body, linear_decay, inner_radius, 2);
ASSERT_IN_ROW(Body, linear_decay, sleep_threshold, 3);
ASSERT_ROW(Body, acceleration, sleep_time);
ASSERT_ROW(Body, sleep_velocity, core_radius);
static_assert(sizeof(Quat) == 4 * sizeof(float), "an orientation is one row");
static_assert(sizeof(Body) == 256, "a body is four cache lines");

static inline bool body_is_forced(const Body *body) {
    return vec3_dot(body->force, body->force) + vec3_dot(body->torque, body->torque) > 0;
}

static inline bool body_is_moving(const Body *body) {
    Vec3 sum = vec3_add(vec3_abs(body->velocity), vec3_abs(body->angular_velocity));
    return sum.x + sum.y + sum.z > 0;
}

/// Written so that a NaN counts as outside.
static inline bool is_inside_world(Vec3 position) {
    return fabsf(position.x) <= TP_WORLD_EXTENT && fabsf(position.y) <= TP_WORLD_EXTENT
           && fabsf(position.z) <= TP_WORLD_EXTENT;
}

/// From the centre of one to that of the other, however far they are from the origin.
static inline Vec3 body_apart(const Body *from, const Body *to) {
    return vec3_add(vec3_sub(to->position, from->position),
                    vec3_sub(to->remainder, from->remainder));
}

/// Of the point that is `arm` from its centre.
static inline Vec3 body_velocity_at(const Body *body, Vec3 arm) {
    return vec3_add(body->velocity, vec3_cross(body->angular_velocity, arm));
}

/// Puts its centre at `offset` from that of `from`, which may be itself. The sum is Knuth's exact
/// one.
static inline void body_place_from(Body *body, const Body *from, Vec3 offset) {
    const Vec3 a = from->position, b = vec3_add(offset, from->remainder), sum = vec3_add(a, b),
               of_b = vec3_sub(sum, a);
    body->position = sum;
    body->remainder = vec3_add(vec3_sub(a, vec3_sub(sum, of_b)), vec3_sub(b, of_b));
}

/// Leaves it with no velocity and no move.
void body_stop(Body *body);

/// Applies an impulse (N s) at `arm` from its centre, within the limits of speed and spin.
void body_push(Body *body, Vec3 impulse, Vec3 arm);

void body_set_shape(Body *body, const Shape *shape);
void body_set_mass(Body *body, const Shape *shape, float mass);

/// Its orientation after a turn by a rotation vector in world axes.
Quat body_turned(const Body *body, Vec3 rotation);

/// Takes the pose of the body's own axes.
void body_set_pose(Body *body, const Shape *shape, tp_vec3 position, tp_quat orientation);

/// To what its shape and its acceleration call for, or to `least` metres if that is more.
void body_set_margin(Body *body, float least, float seconds);

/// Also sets what follows from it: the margin, and the speed below which the body may sleep.
void body_set_acceleration(Body *body, Vec3 acceleration, bool can_sleep, float seconds);

/// Fills in a body from a definition that has been checked, and the shape that it gives.
Body body_from_def(const tp_body_def *def, const Shape *shape, const Step *step);

/// Gives it another shape, with its own axes where they are and each point's velocity as it is.
/// Returns how far that moves its centre, in world axes.
Vec3 body_reshape(Body *body, const Shape *from, const Shape *to);

/// Leaves a dynamic body that share of its mass, spread through `shape`, within the limits.
void body_scale_mass(Body *body, const Shape *shape, double share, float seconds);

Body body_ground(float friction, float restitution);

/// Angular momentum about the centre, R I R^T w, for any angular velocity `w`.
Vec3 body_apply_inertia(const Body *body, Vec3 angular_velocity);
Vec3 body_apply_inverse_inertia(const Body *body, Vec3 angular_momentum);
