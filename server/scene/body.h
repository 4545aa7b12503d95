// One body of a scene. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <jansson.h>

#include "server/scene/scene.h"

typedef enum { BODY_WITH_POSE, BODY_WITHOUT_POSE } BodyPose;

bool scene_body_read(json_t *object, BodyPose pose, SceneBody *body, Error *error);

/// The edges of the least box around the shape, in its own axes.
Vec3 shape_extent(tp_shape shape);
