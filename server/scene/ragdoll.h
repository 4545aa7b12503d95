// The builder of a jointed human figure. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "server/scene/body.h"
#include "server/scene/joint.h"

#define RAGDOLL_USUAL_MASS 70.0f  // kg

enum { RAGDOLL_BODIES = 11, RAGDOLL_JOINTS = RAGDOLL_BODIES - 1 };

/// In its own axes it stands on the origin and faces +Z.
typedef struct {
    Pose pose;
    float height;  // m
    float arms;    // degrees above the level, to each side
} Ragdoll;

/// The names of its bodies, in order.
extern const Choices RAGDOLL_PARTS;

bool ragdoll_read(const Json *object, Ragdoll *ragdoll, Error *error);

/// The parts share the mass of `body`, and have the rest of it but for its shape and pose.
void ragdoll_expand(const Ragdoll *ragdoll, SceneBody body, SceneBodies *bodies,
                    SceneJoints *joints);
