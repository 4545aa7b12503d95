// The ranges that a body's shape must keep to.
#pragma once

#include <topple/physics.h>

tp_problem check_shape(tp_shape shape, bool is_static, bool is_kinematic);

/// Of a body that has the shape, in its own axes.
tp_vec3 centre_of_shape(tp_shape shape, bool is_static);
