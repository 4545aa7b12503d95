// Scenes for the tests, and assertions about what clients see of them.
#pragma once

#include "tests/network/rig.h"
#include "tests/support/test.h"

#define SECONDS(count) ((int)((count)*TICKS_PER_SECOND))

#define GOOD_LINK ((LinkFaults){0})
#define BAD_LINK ((LinkFaults){.lag = 100, .jitter = 10, .loss = 5, .duplicates = 1})
#define AWFUL_LINK ((LinkFaults){.lag = 200, .jitter = 60, .loss = 30, .duplicates = 10})
#define DEAD_LINK ((LinkFaults){.loss = 100})

/// No bodies, and a start view at (0, 3, 12) that looks along -Z.
Scene empty_scene(void);

/// Adds a cube of 1 m and returns its definition, to change before the next is added.
tp_body_def *add_cube(Scene *scene, Vec3 position);

/// A wall of 48 heavy cubes across the start view, which soon comes to rest after any impact.
Scene wall_scene(void);

/// Cubes that hang in space without gravity, 100 to a row and a metre apart, about the start view.
Scene cloud_scene(uint32_t count);

/// Balls that bounce for ever, on a square grid: more than a thin link can keep up with.
Scene bouncing_scene(uint32_t side);

/// The text must be a valid scene.
Scene scene_of(const char *text);

/// Frees the scene.
Rig *rig_from(Scene scene, SessionsConfig config, uint64_t seed);

/// Replaces the game, and frees the scene.
void change_world(Rig *rig, Scene scene);

/// A client that has been let in, and has its camera at the start view.
RigClient *join_and_wait(Rig *rig, LinkFaults faults);

/// The client draws every body that the game has and no other, within 3 mm and with all of its
/// shape, and the same joints.
void assert_sees_the_world(const Rig *rig, const RigClient *client);
