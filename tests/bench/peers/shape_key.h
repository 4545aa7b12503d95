// For the C++ adapters, whose engines let bodies of one size or geometry share a shape.
#pragma once

#include <array>
#include <utility>

#include <topple/physics.h>

using ShapeKey = std::pair<uint64_t, std::array<float, 5>>;

inline ShapeKey shape_key(const tp_shape &shape) {
    return {shape.geometry ? tp_shape_get_details(shape).hash : 0,
            {shape.size.x, shape.size.y, shape.size.z, shape.radius, shape.length}};
}
