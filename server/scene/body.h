// One body of a scene. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <topple/physics.h>

#include "common/base/array.h"
#include "common/json/value.h"
#include "common/math/quat.h"

#define SCENE_MAX_BODIES 500000  // once the builders are expanded

/// Stands for a colour that the scene leaves to the client. All others are 0xRRGGBB, in sRGB.
#define NO_COLOUR UINT32_MAX

typedef struct {
    tp_body_def def;
    uint32_t colour;
} SceneBody;

typedef ARRAY(SceneBody) SceneBodies;

typedef enum { BODY_WITH_POSE, BODY_WITHOUT_POSE } BodyPose;

bool scene_body_read(const Json *object, BodyPose pose, SceneBody *body, Error *error);

/// The edges of the least box around the shape, in its own axes.
Vec3 shape_extent(tp_shape shape);
