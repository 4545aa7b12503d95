// From how a solid's mass is spread to its centre, principal axes and moments.
#pragma once

#include "server/physics/geometry/double3.h"
#include "server/physics/geometry/shape.h"

/// The integrals of 1, of r and of r r^T over a solid's mass, with r taken from some point near it.
enum { MOMENT_MASS, MOMENT_FIRST, MOMENT_SECOND = 4, MOMENT_COUNT = 10 };
typedef struct {
    double sum[MOMENT_COUNT];  // the second moments are xx, yy, zz, yz, zx and xy
} Moments;

/// Adds `weight` times r r^T to the second moments alone.
void moments_add_square(Moments *moments, Double3 r, double weight);

/// Adds `mass` at `r` to the mass and the first moments alone.
void moments_add_mass(Moments *moments, Double3 r, double mass);

/// Adds a solid whose principal moments for 1 kg are `inertia`, about axes that are turned by `q`.
void moments_add_solid(Moments *moments, Double3 centre, Quat q, Double3 inertia, double mass);

/// Sets the shape's `centre`, `axes` and `unit_inertia` from moments about `origin`. The axes have
/// no turn if the tensor is diagonal, to rounding.
void shape_set_inertia(Shape *shape, const Moments *moments, Double3 origin);
