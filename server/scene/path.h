// The way that a kinematic body follows. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <topple/physics.h>

#include "common/base/array.h"
#include "common/json/value.h"
#include "common/math/quat.h"

#define SCENE_MAX_PATHS 4096
#define PATH_MAX_POINTS 32

/// Straight legs from point to point, and back the same way unless it is a loop.
typedef struct {
    uint32_t body, count;
    Vec3 points[PATH_MAX_POINTS];
    float speed;  // m/s: the mean on each leg
    float wait;   // s at each point, on arriving
    float phase;  // s that it has run before the scene's first tick
    bool is_loop;
    bool is_smooth;  // it sets off from each point, and arrives, with no speed
} BodyPath;

typedef ARRAY(BodyPath) BodyPaths;

/// Reads the "path" of the body `object`, and puts `def` where that begins.
bool path_read(const Json *object, tp_body_def *def, BodyPath *path, Error *error);

/// Takes it out of the axes that are at `pose`. It fails if a point ends out of range.
bool path_move(BodyPath *path, Pose pose, Error *error);

/// s into its round trip, after so many ticks of the scene.
double path_phase_at(const BodyPath *path, uint64_t ticks);

Vec3 path_position_at(const BodyPath *path, uint64_t ticks);
