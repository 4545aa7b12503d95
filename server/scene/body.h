// One body of a scene. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <topple/physics.h>

#include "common/base/array.h"
#include "common/json/value.h"
#include "server/scene/blast.h"
#include "server/scene/shape_library.h"

#define SCENE_MAX_BODIES 500000  // once the builders are expanded

typedef struct {
    tp_body_def def;  // the scene holds the reference to its geometry
    uint32_t colour;
    Finish finish;
    float density;  // kg/m^3, from which its mass comes; 0 if that was given
    Explosive explosive;
} SceneBody;

typedef ARRAY(SceneBody) SceneBodies;
typedef ARRAY(uint32_t) BodyIds;

/// Whose body it is: a builder gives each copy its pose, and a jointed one the shape too.
typedef enum { BODY_WITH_POSE, BODY_WITHOUT_POSE, BODY_WITHOUT_SHAPE } BodyForm;

/// The names of the TP_LOCK_ bits, from the lowest.
extern const Choices LOCKED_AXES;

/// It leaves a "name" and a "path" to the caller.
bool scene_body_read(const Json *object, BodyForm form, ShapeLibrary *shapes, SceneBody *body,
                     Error *error);

/// Gives a body that has a density the mass of its shape. It fails if that is out of range, and the
/// message then begins with the mass.
bool scene_body_weigh(SceneBody *body, Error *error);

/// Whether forces and impulses move it.
static inline bool body_is_dynamic(const tp_body_def *def) {
    return !def->is_static && !def->is_kinematic;
}
