// The shots that a scene fires. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "common/base/array.h"
#include "common/json/value.h"
#include "common/protocol/shots.h"

#define SCENE_MAX_SHOTS 1000000  // of which at most MAX_SHOTS may be in flight at once
#define SCENE_MAX_TICK 1000000000

typedef struct {
    uint32_t tick;   // fired once this many ticks have run
    uint32_t index;  // in the file's "shots"
    ShotType type;
    Pose camera;
} SceneShot;

typedef ARRAY(SceneShot) SceneShots;

typedef struct {
    uint32_t shot;  // its index
    Vec3 point;
} ShotTarget;

/// A "look_at" waits here, since the "tuning" may come later in the file.
typedef struct {
    SceneShots *shots;
    ARRAY(ShotTarget) targets;  // the caller frees it
} ShotReader;

/// Appends one element of "shots". `context` is a ShotReader.
bool scene_shots_add(const Json *object, void *context, Error *error);

/// Turns each shot that has a target so that it flies there. They are still in the file's order.
bool scene_shots_aim(const ShotReader *reader, const ShotTunings *tunings, bool has_ground,
                     Error *error);

/// Puts them in firing order, and checks how many are in flight at once.
bool scene_shots_finish(SceneShots *shots, Error *error);

/// The most that are ever in flight at once.
size_t scene_shots_peak(const SceneShots *shots);

/// Reads the scene's "tuning". `context` is a ShotTunings.
bool shot_tunings_read(const Json *object, void *context, Error *error);
