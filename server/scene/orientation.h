// An orientation in a scene. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <jansson.h>

#include <topple/physics.h>

#include "common/base/error.h"

/// Reads [x, y, z, w] or {"axis": [x, y, z], "degrees": D}, and gives it unit length.
bool orientation_read(json_t *value, tp_quat *orientation, Error *error);
