#include "server/host/launch.h"

#include <sched.h>
#include <string.h>

#include "common/base/progress.h"
#include "common/base/text.h"
#include "common/system/clock.h"
#include "common/system/disk.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"

enum { MAX_DEFAULT_THREADS = 8 };

static int default_threads(void) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0) return MAX_DEFAULT_THREADS;
    int count = CPU_COUNT(&usable);
    return count < MAX_DEFAULT_THREADS ? count : MAX_DEFAULT_THREADS;
}

static uint64_t read_clock(void) {
    return (uint64_t)clock_now();
}

static bool find_simd(const char *name, tp_simd *simd, Error *error) {
    const char *available[TP_SIMD_COUNT];
    bool is_known = false;
    size_t count = 0;
    for (*simd = TP_SIMD_AUTO; *simd < TP_SIMD_COUNT; ++*simd) {
        bool works = *simd == TP_SIMD_AUTO || tp_simd_is_available(*simd);
        if (works) available[count++] = tp_simd_name(*simd);
        if (strcmp(name, tp_simd_name(*simd)) != 0) continue;
        if (works) return true;
        is_known = true;
    }
    return error_fail(error, "--simd: \"%.80s\" %s; %s", name,
                      is_known ? "does not run on this CPU" : "is not a back end",
                      text_advise(is_known ? "" : name, available, count).text);
}

bool launch_options(GameOptions *options, const LaunchFlags *flags, Error *error) {
    *options = (GameOptions){.threads = flags->threads ? (int)flags->threads : default_threads(),
                             .iterations = (int)flags->iterations,
                             .clock = read_clock};
    return !flags->simd || find_simd(flags->simd, &options->simd, error);
}

static bool load(Scene *scene, const char *name, const char *list, ChosenBodies *chosen,
                 Error *error) {
    if (!scene_file_load(scene, name, error)) return false;
    if (!list || chosen_bodies_read(chosen, list, &scene->names, error)) return true;
    error_prefix(error, "--bodies");
    scene_free(scene);
    return false;
}

bool launch_game(Game *game, const LaunchFlags *flags, Error *error) {
    return launch_game_choosing(game, flags, NULL, NULL, error);
}

bool launch_game_choosing(Game *game, const LaunchFlags *flags, const char *list,
                          ChosenBodies *chosen, Error *error) {
    GameOptions options;
    Scene scene;
    if (!launch_options(&options, flags, error)) return false;
    Waiting waiting;
    waiting_begin(&waiting, "loading");
    bool is_loaded = load(&scene, flags->scene ? flags->scene : DEFAULT_SCENE, list, chosen, error);
    bool created = is_loaded && game_create(game, &scene, options, error);
    waiting_end(&waiting);
    if (is_loaded) scene_free(&scene);
    return created;
}

bool launch_check_output(const LaunchFlags *flags, const char *path, Error *error) {
    if (!disk_is_same_file(flags->scene, path)) return true;
    return error_fail(error, "%s: writing here would overwrite the scene; name another file", path);
}
