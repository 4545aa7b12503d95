// One joint of a scene. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <topple/physics.h>

#include "server/scene/names.h"

#define SCENE_MAX_JOINTS 500000  // with those of the builders

typedef struct {
    tp_joint_def def;  // with null handles
    BodyRef a, b;      // only `a` may be SCENE_WORLD
} SceneJoint;

typedef ARRAY(SceneJoint) SceneJoints;

/// Whether it keeps its anchors at a `length`, and not together.
static inline bool joint_kind_has_length(tp_joint_kind kind) {
    return kind == TP_JOINT_ROD || kind == TP_JOINT_ROPE || kind == TP_JOINT_SPRING;
}

/// Whether it leaves one motion free, which a motor, a spring or friction can act on.
static inline bool joint_kind_has_drive(tp_joint_kind kind) {
    return kind == TP_JOINT_HINGE || kind == TP_JOINT_SLIDER;
}

bool scene_joint_read(const Json *object, Names *names, SceneJoint *joint, Error *error);

/// Turns `a` and `b` into ids, and refuses a body that is joined to itself.
bool scene_joint_resolve(SceneJoint *joint, const Names *names, Error *error);
