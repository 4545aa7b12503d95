// For the C++ adapters, whose engines let bodies of one size share a shape.
#pragma once

#include <array>

#include <topple/physics.h>

using ShapeKey = std::array<float, 5>;

inline ShapeKey shape_key(const tp_shape &shape) {
    return {shape.size.x, shape.size.y, shape.size.z, shape.radius, shape.length};
}
