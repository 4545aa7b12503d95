// Knows a box, a cylinder or a sphere by its hull, however it is turned.
#pragma once

#include "importer/shape/surface_hull.h"

/// `hull` is that of `surface`. The pose is the shape's, in the axes of those, and turns it as
/// little as it can. A miss writes nothing.
bool primitive_recognise(const Triangles *surface, const SurfaceHull *hull, tp_shape *shape,
                         Pose *pose);
