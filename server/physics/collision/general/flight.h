// Two bodies of any shapes in free flight, and the convex children that they are made of: a
// compound's parts, a mesh's triangles, or the whole of any other shape.
//
// Everything is in world axes, from B's centre. So floats are as fine far from the origin as near.
#pragma once

#include "server/physics/collision/general/convex.h"
#include "server/physics/dynamics/body.h"
#include "server/physics/geometry/bvh.h"

typedef struct {
    const Body *body;
    const Shape *shape;
    Vec3 centre;
    Quat orientation;
    Vec3 angular_velocity;
    Axes axes;    // its principal ones, or those of a compound's or a mesh's geometry
    Vec3 origin;  // B's centre, in that geometry's coordinates
} FlyingBody;

typedef struct {
    FlyingBody side[2];  // A and B
    Vec3 velocity;       // of B's centre, seen from A's
    float seconds;       // for which they fly
    float margin, slop;  // m, of the pair
} Flight;

typedef struct {
    Convex convex;
    float inner_radius;
    float outer_radius;  // m from its body's centre to the furthest point of its core
    Vec3 spin;           // its body's angular velocity, less what does not change its outline
    float friction, restitution;
} Child;

typedef struct {
    uint32_t id[2];
} ChildIds;

/// With their present poses and velocities. Only A may be the ground.
void flight_begin(Flight *flight, const Body *a, const Shape *shape_a, const Body *b,
                  const Shape *shape_b, float seconds);

/// Takes that time off what is left.
void flight_advance(Flight *flight, float time);

void flight_children(const Flight *flight, ChildIds ids, Child children[2]);

/// m/s: the most that turning moves any point of it.
static inline float child_tip_speed(const Child *child) {
    return vec3_length(child->spin) * child->outer_radius;
}

/// m: the most that the gap between the two can close in the rest of the flight.
static inline float flight_reach(const Flight *flight, const Child children[2]) {
    return flight->seconds
           * (vec3_length(flight->velocity) + child_tip_speed(&children[0])
              + child_tip_speed(&children[1]));
}

/// Whether any child of a side, which is a mesh or a compound, is within `distance` metres of a
/// point.
bool flight_is_near(const Flight *flight, int which, Vec3 point, float distance);

typedef struct {
    Vec3 point;
    Vec3 face;  // the triangle's normal, on the side that the line comes from
} MeshCrossing;

/// Finds where a line first goes through A, which is a mesh.
bool flight_crosses_mesh(const Flight *flight, Vec3 from, Vec3 to, MeshCrossing *crossing);

/// Over the pairs of children that may come within `margin` metres. It allocates nothing.
typedef struct {
    const Flight *flight;
    float margin;
    BvhWalk walk[2];
    bool has_more[2];
    ChildIds ids;
} ChildWalk;

void child_walk_begin(ChildWalk *walk, const Flight *flight, float margin);
bool child_walk_next(ChildWalk *walk, ChildIds *ids);
