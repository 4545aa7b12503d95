#include "server/files/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/io/clock.h"
#include "server/files/disk.h"
#include "server/lab/saved_scene.h"

enum { MOST_IN_A_SECOND = 99 };

struct Saver {
    pthread_t thread;
    Scene scene;
    const char *folder;
    SavedName name;
    int failure;  // an errno
    atomic_bool is_done;
};

/// Fills in `name` and `path`. Returns a descriptor, or -1 with errno set.
static int create_file(const char *folder, SavedName *name, char path[PATH_MAX]) {
    time_t now = time(NULL);
    struct tm local;
    size_t stem =
        strftime(name->text, sizeof name->text, "topple-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (int number = 1;; number++) {
        char *end = name->text + stem;
        if (number == 1)
            snprintf(end, sizeof name->text - stem, ".json");
        else
            snprintf(end, sizeof name->text - stem, "-%d.json", number);
        if (snprintf(path, PATH_MAX, "%s/%s", folder, name->text) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST || number == MOST_IN_A_SECOND) return file;
    }
}

/// Closes the file, and returns 0 or an errno.
static int fill_file(int file, const Scene *scene) {
    FILE *out = fdopen(file, "w");
    if (!out) {
        close(file);
        return ENOMEM;
    }
    scene_write(scene, out);
    int failure = fflush(out) != 0 || ferror(out) ? errno : disk_sync(file);
    return fclose(out) != 0 ? errno : failure;
}

static void *save(void *argument) {
    Saver *saver = argument;
    char path[PATH_MAX];
    int file = create_file(saver->folder, &saver->name, path);
    saver->failure = file < 0 ? errno : fill_file(file, &saver->scene);
    if (saver->failure == 0)
        disk_sync_name(path);
    else if (file >= 0)
        unlink(path);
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
