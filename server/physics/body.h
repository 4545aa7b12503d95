// A body as the kernels see it: rows of four floats, which they gather a row at a time.
// A kernel names a row by its first field and finds the fourth as `.w`, so the order matters.
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include <topple/physics.h>

#include "common/math/quat.h"
#include "server/physics/tunables.h"

#define STEP_SECONDS (1.0f / TP_STEPS_PER_SECOND)

/// An index into the world's bodies. The first is the ground, whether or not the world has one.
typedef uint32_t BodyId;
enum { GROUND = 0 };

/// Every shape is a box grown by a radius: a sphere's box is a point and a capsule's a segment.
typedef struct {
    // Where it is.
    alignas(64) Vec3 position;
    float margin;  // m: contacts begin this far from the surface
    Quat orientation;
    Vec3 half;  // m: half of the box's edges
    float radius;
    Vec3 remainder;  // m: what `position` is too coarse to hold, far from the origin
    float graze;     // m: an overlap this small is no collision

    // How it moves. A static body has zero for its velocities and both inverses.
    Vec3 velocity;
    float inverse_mass;
    Vec3 angular_velocity;  // world axes
    float friction;
    Vec3 inverse_inertia;  // about the body's own axes
    float restitution;
    Vec3 fall;      // m/s: half of a step's acceleration while nothing holds it up; else zero
    float bent_at;  // s into this step of the last impact that changed its path; else 0

    // The move that the solver chose for this step.
    Vec3 shift;
    float path_length;  // m: the most that any of its points travels, as planned or as solved
    Vec3 turn;          // rad, in world axes: the mean angular velocity times the step
    float allowed;      // the fraction of that move which the backstop lets it make

    float linear_kept, angular_kept;  // the fraction of velocity kept over half a step
    float thickness;                  // m from the centre to the nearest surface
    float sleep_speed;                // m/s; negative for a body that may not sleep

    Vec3 acceleration;    // gravity included
    float still_time;     // s for which it has been slow enough to sleep
    Vec3 still_velocity;  // m/s when that time began
    float unused;

    uint64_t user_data;
    uint32_t generation;
    BodyId next_sleeper;  // a ring through the island that it sleeps in
} Body;

/// One byte for each body, kept apart because passes over the pairs read nothing else.
typedef uint8_t BodyFlags;
enum {
    BODY_AWAKE = 1,
    BODY_STATIC = 2,
    BODY_GONE = 4,        // removed; its id is free or soon will be
    BODY_NEW_BOUNDS = 8,  // its bounds changed since its pairs were last checked
    BODY_FAST = 16,       // moves far enough in this step to get deep into something
    BODY_DEFLECTED = 32,  // does not follow the path that its pairs were swept along
    BODY_WEIGHTLESS = 64,
    BODY_TURNED_LATE = 128,  // a late impact has replaced its orientation
};

static inline tp_shape_kind body_shape_kind(const Body *body) {
    if (body->radius == 0) return TP_BOX;
    return body->half.y == 0 ? TP_SPHERE : TP_CAPSULE;
}

/// Also sets what follows from it: the margin, and the speed below which the body may sleep.
void body_set_acceleration(Body *body, Vec3 acceleration, bool can_sleep);

/// Fills in a body from a definition that has been checked.
Body body_from_def(const tp_body_def *def, Vec3 gravity);

Body body_ground(float friction, float restitution);

/// Angular momentum about the centre, R I R^T w, for any angular velocity `w`.
Vec3 body_apply_inertia(const Body *body, Vec3 angular_velocity);
Vec3 body_apply_inverse_inertia(const Body *body, Vec3 angular_momentum);
