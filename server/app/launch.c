#include "server/app/launch.h"

#include <sched.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/text.h"
#include "common/io/clock.h"
#include "server/app/scene_file.h"
#include "server/scenes/built_in.h"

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
    const char *available[TP_SIMD_COUNT], *cause = "is not a back end";
    size_t count = 0;
    for (*simd = TP_SIMD_AUTO; *simd < TP_SIMD_COUNT; ++*simd) {
        bool works = *simd == TP_SIMD_AUTO || tp_simd_is_available(*simd);
        if (works) available[count++] = tp_simd_name(*simd);
        if (strcmp(name, tp_simd_name(*simd)) != 0) continue;
        if (works) return true;
        cause = "does not run on this CPU";
    }
    char list[128] = "";
    for (size_t i = 0; i < count; i++)
        text_append_choice(list, sizeof list, available[i], i, count);
    return error_fail(error, "--simd: \"%.80s\" %s; use %s", name, cause, list);
}

bool launch_game(Game *game, const LaunchFlags *flags, Error *error) {
    GameOptions options = {.threads = flags->threads ? (int)flags->threads : default_threads(),
                           .iterations = (int)flags->iterations,
                           .clock = read_clock};
    if (flags->simd && !find_simd(flags->simd, &options.simd, error)) return false;

    Scene scene;
    if (!scene_file_load(&scene, flags->scene ? flags->scene : DEFAULT_SCENE, error)) return false;
    bool created = game_create(game, &scene, options, error);
    scene_free(&scene);
    return created;
}

bool launch_check_output(const LaunchFlags *flags, const char *path, Error *error) {
    struct stat scene, output;
    if (!path || !flags->scene || stat(flags->scene, &scene) != 0 || stat(path, &output) != 0)
        return true;
    if (!S_ISREG(scene.st_mode) || scene.st_dev != output.st_dev || scene.st_ino != output.st_ino)
        return true;
    return error_fail(error, "%s: writing here would overwrite the scene; name another file", path);
}
