#include "server/host/worlds/saver.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/system/atomic_file.h"
#include "common/system/clock.h"
#include "server/scene/scene_write.h"

enum { MOST_IN_A_SECOND = 99 };

struct Saver {
    pthread_t thread;
    Scene scene;
    const char *folder;
    SavedName name;
    int failure;  // an errno
    atomic_bool is_done;
};

static bool put_scene(FILE *stream, const void *scene) {
    scene_write(scene, stream);
    return true;
}

/// Returns 0 or an errno.
static int write_under_free_name(const Scene *scene, const char *folder, SavedName *name) {
    time_t now = time(NULL);
    struct tm local;
    size_t stem =
        strftime(name->text, sizeof name->text, "topple-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (int number = 1;; number++) {
        char *end = name->text + stem, path[PATH_MAX];
        if (number == 1)
            snprintf(end, sizeof name->text - stem, ".json");
        else
            snprintf(end, sizeof name->text - stem, "-%d.json", number);
        if (snprintf(path, PATH_MAX, "%s/%s", folder, name->text) >= PATH_MAX) return ENAMETOOLONG;
        if (atomic_file_write(path, ATOMIC_FILE_NEW, put_scene, scene)) return 0;
        if (errno != EEXIST || number == MOST_IN_A_SECOND) return errno;
    }
}

static void *save(void *argument) {
    Saver *saver = argument;
    saver->failure = write_under_free_name(&saver->scene, saver->folder, &saver->name);
    scene_free(&saver->scene);
    atomic_store(&saver->is_done, true);
    return NULL;
}

Saver *saver_start(Scene *scene, const char *folder, Error *error) {
    Saver *saver = memory_allocate(1, sizeof *saver);
    saver->scene = *scene;
    saver->folder = folder;
    if (thread_start(&saver->thread, save, saver)) return saver;
    error_set(error, "cannot start a thread to save the world; try again");
    scene_free(&saver->scene);
    free(saver);
    return NULL;
}

bool saver_is_done(const Saver *saver) {
    return atomic_load(&saver->is_done);
}

bool saver_finish(Saver *saver, SavedName *name, Error *error) {
    pthread_join(saver->thread, NULL);
    int failure = saver->failure;
    *name = saver->name;
    free(saver);
    return failure == 0
           || error_fail(error, "cannot save the world: %s; check the server's --save-folder",
                         strerror(failure));
}

bool saver_wait(const Saver *saver, Nanoseconds patience) {
    for (Nanoseconds end = clock_now() + patience; !saver_is_done(saver) && clock_now() < end;)
        clock_sleep_until(clock_now() + MILLISECOND);
    return saver_is_done(saver);
}
