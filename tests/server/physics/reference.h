// Slow geometry and mechanics in doubles, which share no code with the library.
#pragma once

#include "tests/server/physics/rig.h"

typedef struct {
    double distance;  // negative for solids that overlap: the shortest way out
    Vec3 normal;      // from the first to the second; one of several, where they tie
} Separation;

/// The gap between the two solids' shadows on a line in that direction.
double gap_along(Solid a, Solid b, Vec3 direction);

/// The largest such gap over all directions.
Separation separation(Solid a, Solid b);

/// Negative inside the solid.
double distance_to_point(Solid solid, Vec3 point);

/// How far the solid reaches from its centre in that direction.
float reach_along(Solid solid, Vec3 direction);

/// Of the smallest ball about the centre that holds the shape.
float outer_radius(tp_shape shape);

/// The least distance from the centre to the surface.
float inner_radius(tp_shape shape);

/// The principal moments of inertia, summed over thin slices.
Vec3 moments_of(Solid solid);

/// R I R^T w, and its inverse.
Vec3 apply_inertia(Solid solid, Vec3 spin);
Vec3 apply_inverse_inertia(Solid solid, Vec3 angular_momentum);

/// About the origin.
Vec3 angular_momentum_of(Solid solid);
double kinetic_energy_of(Solid solid);
