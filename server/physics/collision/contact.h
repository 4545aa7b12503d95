// Pairs of bodies, and the contacts between them.
#pragma once

#include "server/physics/dynamics/body.h"
#include "server/physics/rows.h"

/// The shapes of a pair's bodies A and B. "Round" is a sphere or a capsule.
typedef enum {
    GROUND_BOX,
    GROUND_ROUND,
    BOX_BOX,
    BOX_SPHERE,
    BOX_CAPSULE,
    ROUND_SPHERE,
    CAPSULE_CAPSULE,
    CONVEX_PAIR,     // has a hull or a cylinder. From here on they are general, and not primitive.
    COMPOSITE_PAIR,  // has a compound or a mesh, and so may have several manifolds
    PAIR_KIND_COUNT
} PairKind;

static inline bool pair_is_general(PairKind kind) {
    return kind >= CONVEX_PAIR;
}

/// Two bodies whose bounds overlap.
typedef struct {
    BodyId a, b;
    uint32_t slot;   // of its first manifold
    bool touched;    // whether that manifold is from the pair's last step
    bool has_begun;  // its contact has had a first event, and is owed an end
} Pair;

enum { MANIFOLD_POINTS = 4 };

/// m: the gap of a point that is not in use. It never closes.
#define NO_GAP 1e6f

/// Where two bodies touch, or will within the step, in world axes. It outlives the step, so that
/// the solver starts the next from the forces that it found. Like a Body, it is in rows of four.
typedef struct {
    alignas(64) Vec3 normal;  // from A to B
    float friction;
    Vec3 arm_a;     // from A's centre to the centre of pressure
    float impulse;  // N s along the normal, over the step
    Vec3 arm_b;
    float twist_radius;  // m: the mean distance of the load from the centre of pressure
    float x[MANIFOLD_POINTS], y[MANIFOLD_POINTS];  // from there, in contact_frame's tangents
    float gap[MANIFOLD_POINTS];                    // m at the start of the step; negative if inside
    float force[MANIFOLD_POINTS];                  // N
    Vec3 friction_force;                           // N, on B
    float twist;                                   // N m about the normal, on B
} Manifold;

ASSERT_ROW(Manifold, normal, friction);
ASSERT_ROW(Manifold, arm_a, impulse);
ASSERT_ROW(Manifold, arm_b, twist_radius);
ASSERT_ROW(Manifold, friction_force, twist);
static_assert(MANIFOLD_POINTS == 4, "the points' values are one row");

/// A spare one, and that of a ghost contact, are all zeroes.
static inline bool manifold_is_used(const Manifold *manifold) {
    return vec3_dot(manifold->normal, manifold->normal) > 0;
}

static inline bool manifold_is_loaded(const Manifold *manifold) {
    const float *force = manifold->force;
    return force[0] + force[1] + force[2] + force[3] > 0;
}

/// A manifold that is in use in this step.
typedef struct {
    BodyId a, b;
    uint32_t slot;
    float time;           // s into the step at which a sweep found the bodies meeting; else 0
    float force;          // N, in the last step
    float load;           // m/s^2: that over the pair's reduced mass
    float speed;          // m/s at which it closes, if that is about an impact's or more; else 0
    float expected_load;  // m/s^2: the same that the springs should be ready for
    float restitution;
    bool deep;  // overlaps by much more than a spring sags
    uint8_t points;
} Contact;

typedef struct {
    Vec3 tangent[2];
} ContactFrame;

/// With the normal, a right-handed frame. frame_from_normal in wide/vector.h is its wide twin.
static inline ContactFrame contact_frame(Vec3 n) {
    float sign = n.y < 0 ? -1.0f : 1.0f, a = -1 / (sign + n.y), b = n.z * n.x * a;
    return (ContactFrame){
        {{sign * b, -sign * n.z, 1 + sign * n.z * n.z * a}, {sign + n.x * n.x * a, -n.x, b}}};
}

/// From the manifold's centre of pressure to one of its points.
static inline Vec3 manifold_point(const Manifold *manifold, const ContactFrame *frame, int point) {
    return vec3_add_scaled(vec3_scale(frame->tangent[0], manifold->x[point]), frame->tangent[1],
                           manifold->y[point]);
}
