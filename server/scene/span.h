// The builders that hang bodies between two points: a chain, and a rope bridge. Errors begin with
// the rest of their place, as in fields.h.
#pragma once

#include "server/scene/body.h"
#include "server/scene/joint.h"

typedef struct {
    Vec3 point;
    BodyRef body;  // that it is tied to
    bool is_tied;
} SpanEnd;

typedef struct {
    bool is_bridge;
    SpanEnd ends[2];
    uint32_t count;          // of links or planks
    float sag;               // m by which the middle hangs below the straight line
    float radius;            // m, of a link
    float width, thickness;  // m, of a plank
    float break_force;       // N, of each joint
} Span;

/// `span` has its `is_bridge`.
bool span_read(const Json *object, Names *names, Span *span, Error *error);

/// Turns the ends' bodies into ids.
bool span_resolve(Span *span, const Names *names, Error *error);

uint32_t span_joint_count(const Span *span);

/// Each link or plank is `body` but for its shape and pose. They hang at rest under their own
/// weight, if both ends are tied.
void span_expand(const Span *span, SceneBody body, SceneBodies *bodies, SceneJoints *joints);
