#include "server/host/worlds/loader.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "server/host/job.h"
#include "server/replication/shapes/list.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"

struct Loader {
    BackgroundJob job;
    LaunchFlags flags;
    World world;
    char name[];
};

/// Reads the scene too, unless the world has one.
static bool make_game(World *world, const LaunchFlags *flags, Error *error) {
    if (!world->scene.text && !scene_file_read(&world->scene, flags->scene, error)) return false;
    GameOptions options;
    bool is_valid = launch_options(&options, flags, error);
    options.max_bodies = MAX_BODIES;
    if (is_valid && game_create_from_text(&world->game, &world->scene, options, error)) {
        if (shape_list_check(&world->game, error)) return true;
        error_prefix(error, "%s: ", world->scene.name);
        game_destroy(&world->game);
    }
    scene_text_free(&world->scene);
    return false;
}

/// A scene's text may be far larger than its world, and running out of memory would end the game.
static bool check_memory(const char *name, size_t bytes, Error *error) {
    if (bytes == 0) return true;
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial != MAP_FAILED) return munmap(trial, bytes) == 0;
    return error_fail(
        error,
        "%s: the server has too little memory for so large a file; builders make a scene smaller",
        name);
}

bool world_load(World *world, const LaunchFlags *flags, Error *error) {
    *world = (World){0};
    return make_game(world, flags, error);
}

void world_destroy(World *world) {
    game_destroy(&world->game);
    scene_text_free(&world->scene);
}

static bool load(void *data, Error *error) {
    Loader *loader = data;
    World *world = &loader->world;
    // A recording makes two copies of the text.
    if (make_game(world, &loader->flags, error)
        && check_memory(loader->name, 2 * world->scene.size, error))
        return true;
    world_destroy(world);
    return false;
}

/// Takes over `scene`, which may be none.
static Loader *start(const char *name, SceneText scene, const LaunchFlags *flags, Error *error) {
    size_t size = strlen(name) + 1;
    Loader *loader = memory_allocate(1, sizeof *loader + size);
    loader->flags = *flags;
    loader->flags.scene = memcpy(loader->name, name, size);
    loader->world.scene = scene;
    if (job_start(&loader->job, load, loader)) return loader;
    *error = loader->job.error;
    scene_text_free(&loader->world.scene);
    free(loader);
    return NULL;
}

Loader *loader_start(const char *name, const LaunchFlags *flags, Error *error) {
    struct stat file;
    if (!built_in_scene_find(name) && stat(name, &file) == 0) {
        // A pipe or a terminal could keep the loader waiting for ever.
        if (!S_ISREG(file.st_mode)) {
            error_set(error, "%s: not an ordinary file; give a JSON file or a built-in name", name);
            return NULL;
        }
        size_t size = (size_t)file.st_size;  // UTF-16 takes 1.5 times that again, as UTF-8
        if (size <= SCENE_MAX_BYTES && !check_memory(name, size + size / 2 * 3, error)) return NULL;
    }
    return start(name, (SceneText){0}, flags, error);
}

Loader *loader_restart(const SceneText *scene, const LaunchFlags *flags, Error *error) {
    if (!check_memory(scene->name, scene->size, error)) return NULL;
    return start(scene->name, scene_text_copy(scene->name, scene->text, scene->size), flags, error);
}

bool loader_is_done(Loader *loader) {
    return job_wait(&loader->job, 0);
}

bool loader_finish(Loader *loader, World *world, Error *error) {
    job_wait(&loader->job, JOB_NO_TIMEOUT);
    bool has_succeeded = loader->job.has_succeeded;
    *world = loader->world;
    *error = loader->job.error;
    free(loader);
    return has_succeeded;
}

void loader_abandon(Loader *loader) {
    World world;
    Error error;
    if (loader && loader_is_done(loader) && loader_finish(loader, &world, &error))
        world_destroy(&world);
}
