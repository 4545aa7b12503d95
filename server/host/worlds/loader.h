// Makes the next world on a thread of its own, while the present one is played.
#pragma once

#include "server/host/launch.h"
#include "server/scene/scene.h"

/// A game that can be hosted, and the scene that it was made from.
typedef struct {
    SceneText scene;
    Game game;
} World;

/// Loads `flags->scene` on the calling thread. After a failure there is nothing to free.
bool world_load(World *world, const LaunchFlags *flags, Error *error);
void world_destroy(World *world);

typedef struct Loader Loader;

/// Begins to load a built-in scene or an ordinary file. These two return NULL on failure.
Loader *loader_start(const char *name, const LaunchFlags *flags, Error *error);

/// Begins to make a scene's world afresh, from a copy of its text.
Loader *loader_restart(const SceneText *scene, const LaunchFlags *flags, Error *error);

bool loader_is_done(Loader *loader);

/// Waits for the world, and frees the loader.
bool loader_finish(Loader *loader, World *world, Error *error);

/// For a program that is about to end: it does not wait for a loader at work. Accepts NULL.
void loader_abandon(Loader *loader);
