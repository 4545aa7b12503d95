// What an adapter provides, to put another engine behind the `sim` command of sim.c.
// Worlds and bodies are defined as for Topple, and all else is left at the engine's defaults.
#pragma once

#include <topple/physics.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PEER_STEP_SECONDS (1.0f / TP_STEPS_PER_SECOND)
#define PEER_BOUNCE_THRESHOLD 1.0f  // m/s of approach

// For a ground that has to be a box. On a wider one, rounding makes resting spheres creep.
#define PEER_GROUND_WIDTH 512.0f
#define PEER_GROUND_DEPTH 16.0f

typedef struct Peer Peer;

/// Bodies are known by their slots, which are below `slots` and never reused.
Peer *peer_create(const tp_world_def *def, size_t slots);
void peer_destroy(Peer *peer);

/// Its shape is no cylinder or compound, and the adapter copies what it needs of that.
/// A body that does not feel gravity is a shot, which needs continuous collision detection.
/// Its `acceleration` comes through peer_push.
void peer_add(Peer *peer, size_t slot, const tp_body_def *def);
void peer_remove(Peer *peer, size_t slot);

#define PEER_WORLD SIZE_MAX

/// A ball or a hinge that begins at position zero, with its limits and no more. Its bodies do not
/// collide. `a` is a slot, or PEER_WORLD.
void peer_join(Peer *peer, size_t a, size_t b, const tp_joint_def *def);

/// Called once the scene's bodies and joints are in, before the timing starts.
void peer_prepare(Peer *peer);

/// Applies a force (N) at the body's centre, for the next step.
void peer_push(Peer *peer, size_t slot, tp_vec3 force);

/// Returns false when the engine could not do all of the step.
bool peer_step(Peer *peer);

/// Fills in the pose, the velocities and `awake`.
void peer_get_state(const Peer *peer, size_t slot, tp_body_state *state);

#ifdef __cplusplus
}
#endif
