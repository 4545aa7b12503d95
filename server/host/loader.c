#include "server/host/loader.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/protocol/limits.h"
#include "server/files/scene_file.h"
#include "server/scenes/built_in.h"

struct Loader {
    pthread_t thread;
    LaunchFlags flags;
    World world;
    Error error;
    bool has_succeeded;
    atomic_bool is_done;
    char name[];
};

/// Reads the scene too, unless the world has one.
static bool make_game(World *world, const LaunchFlags *flags, Error *error) {
    if (!world->scene.text && !scene_file_read(&world->scene, flags->scene, error)) return false;
    if (!launch_game_from(&world->game, &world->scene, flags, error)) {
        scene_text_free(&world->scene);
        return false;
    }
    if (world->game.body_count <= MAX_BODIES) return true;
    error_set(error, "%s: %u bodies are too many to host; use at most %d", flags->scene,
              world->game.body_count, MAX_BODIES);
    world_destroy(world);
    return false;
}

bool world_load(World *world, const LaunchFlags *flags, Error *error) {
    *world = (World){0};
    return make_game(world, flags, error);
}

void world_destroy(World *world) {
    game_destroy(&world->game);
    scene_text_free(&world->scene);
}

static void *load(void *argument) {
    Loader *loader = argument;
    loader->has_succeeded = make_game(&loader->world, &loader->flags, &loader->error);
    atomic_store(&loader->is_done, true);
    return NULL;
}

/// Takes over `scene`, which may be none.
static Loader *start(const char *name, SceneText scene, const LaunchFlags *flags, Error *error) {
    size_t size = strlen(name) + 1;
    Loader *loader = memory_allocate(1, sizeof *loader + size);
    loader->flags = *flags;
    loader->flags.scene = memcpy(loader->name, name, size);
    loader->world.scene = scene;
    if (thread_start(&loader->thread, load, loader)) return loader;
    error_set(error, "cannot start a thread to load the scene; try again");
    scene_text_free(&loader->world.scene);
    free(loader);
    return NULL;
}

Loader *loader_start(const char *name, const LaunchFlags *flags, Error *error) {
    // A pipe or a terminal could keep the loader waiting for ever.
    struct stat file;
    if (built_in_scene_find(name) || stat(name, &file) != 0 || S_ISREG(file.st_mode))
        return start(name, (SceneText){0}, flags, error);
    error_set(error, "%s: not an ordinary file; give a JSON file or a built-in name", name);
    return NULL;
}

Loader *loader_restart(const SceneText *scene, const LaunchFlags *flags, Error *error) {
    return start(scene->name, scene_text_copy(scene->name, scene->text, scene->size), flags, error);
}

bool loader_is_done(const Loader *loader) {
    return atomic_load(&loader->is_done);
}

bool loader_finish(Loader *loader, World *world, Error *error) {
    pthread_join(loader->thread, NULL);
    bool has_succeeded = loader->has_succeeded;
    *world = loader->world;
    *error = loader->error;
    free(loader);
    return has_succeeded;
}

void loader_abandon(Loader *loader) {
    World world;
    Error error;
    if (loader && loader_is_done(loader) && loader_finish(loader, &world, &error))
        world_destroy(&world);
}
