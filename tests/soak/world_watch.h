// The checks on the server's world: finite state, a ground, meshes and joints that hold, and the
// energy.
#pragma once

#include "server/lab/measurement/audit.h"
#include "tests/soak/findings.h"
#include "tests/soak/mesh_watch.h"

/// An entity as the last step left it.
typedef struct {
    Vec3 centre;       // of mass; not finite where that is not known
    uint64_t changed;  // the tick at which it last moved or was removed
} Watched;

/// All zeroes, before the first world.
typedef struct {
    ARRAY(Watched) entities;    // by id
    ARRAY(float) joint_errors;  // m, by id: as the scene began
    uint64_t shot_seen;         // the last tick at which there was a shot
    Audit audit;
    MeshWatch meshes;
} WorldWatch;

/// Begins on a game that has just been made from `scene`.
void world_watch_start(WorldWatch *watch, const Game *game, const Scene *scene);

/// Call it after each step.
void world_watch_step(WorldWatch *watch, Game *game, Findings *findings);

/// Call it instead when the lab has changed the world otherwise.
void world_watch_jump(WorldWatch *watch, const Game *game);

void world_watch_free(WorldWatch *watch);

/// The physics flushes a NaN to zero, which leaves an orientation of no length.
static inline bool pose_is_finite(Pose pose) {
    return vec3_is_finite(pose.position)
           && fabsf(quat_dot(pose.orientation, pose.orientation) - 1) < 0.01f;
}
