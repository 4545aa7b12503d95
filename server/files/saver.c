#include "server/files/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/io/clock.h"
#include "server/lab/saved_scene.h"

#define PATIENCE (500 * MILLISECOND)

enum { MOST_IN_A_SECOND = 99 };

struct Saver {
    pthread_t thread;
    Scene scene;
    const char *folder;
    SavedName name;
    int failure;  // an errno
    atomic_bool is_done;
};

/// Returns a descriptor, or -1 with errno set.
static int create_file(int folder, SavedName *name) {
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
        int file = openat(folder, name->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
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
    int failure = fflush(out) != 0 || ferror(out) ? errno : 0;
    return fclose(out) != 0 ? errno : failure;
}

static void *save(void *argument) {
    Saver *saver = argument;
    int folder = open(saver->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int file = folder < 0 ? -1 : create_file(folder, &saver->name);
    saver->failure = file < 0 ? errno : fill_file(file, &saver->scene);
    if (file >= 0 && saver->failure != 0) unlinkat(folder, saver->name.text, 0);
    if (folder >= 0) close(folder);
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

void saver_abandon(Saver *saver) {
    if (!saver) return;
    for (Nanoseconds end = clock_now() + PATIENCE; !saver_is_done(saver) && clock_now() < end;)
        clock_sleep_until(clock_now() + MILLISECOND);
    if (saver_is_done(saver)) saver_finish(saver, &(SavedName){0}, &(Error){0});
}
