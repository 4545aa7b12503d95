#include "server/host/worlds/saver.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <time.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/system/atomic_file.h"
#include "common/system/clock.h"
#include "server/game/saved_scene.h"
#include "server/host/job.h"
#include "server/scene/scene_write.h"

enum {
    MAX_SAVES = 1000,        // in a run
    MAX_PLAYER_SAVES = 100,  // after so many, only admins may save
    MOST_IN_A_SECOND = 99,
};

/// Between the saves of players who are not admins.
#define SAVE_INTERVAL SECOND

struct SaveTask {
    BackgroundJob job;
    Scene scene;
    const char *folder;
    char name[48];
};

static bool put_scene(FILE *stream, const void *scene) {
    scene_write(scene, stream);
    return true;
}

/// Under the first free name. The error does not name the folder, for a player may read it.
static bool save(void *data, Error *error) {
    SaveTask *task = data;
    time_t now = time(NULL);
    struct tm local;
    size_t stem =
        strftime(task->name, sizeof task->name, "topple-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    errno = EEXIST;
    for (int number = 1; number <= MOST_IN_A_SECOND && errno == EEXIST; number++) {
        char path[PATH_MAX];
        snprintf(task->name + stem, sizeof task->name - stem, number == 1 ? ".json" : "-%d.json",
                 number);
        if (snprintf(path, PATH_MAX, "%s/%s", task->folder, task->name) >= PATH_MAX)
            errno = ENAMETOOLONG;
        else if (atomic_file_write(path, ATOMIC_FILE_NEW, put_scene, &task->scene))
            return true;
    }
    return error_fail(error, "cannot save the world: %s; check the server's --save-folder",
                      strerror(errno));
}

bool saver_start(Saver *saver, Requester requester, const Game *game, Pose camera, Error *error) {
    Nanoseconds now = clock_now();
    if (saver->task || (!requester.is_admin && now < saver->next_at))
        return error_fail(error, "the world has only just been saved; try again in a moment");
    uint32_t most = requester.is_admin ? MAX_SAVES : MAX_PLAYER_SAVES;
    if (saver->count >= most)
        return error_fail(error, "%u saves are the most until the server is restarted", most);

    saver->task = memory_allocate(1, sizeof *saver->task);
    *saver->task = (SaveTask){.scene = scene_of_game(game, camera), .folder = saver->folder};
    saver->requester = requester;
    saver->next_at = now + SAVE_INTERVAL;
    job_start(&saver->task->job, save, saver->task);
    return true;
}

bool saver_update(Saver *saver, Nanoseconds timeout) {
    SaveTask *task = saver->task;
    if (!task) return true;
    if (!job_wait(&task->job, timeout)) return false;
    if (task->job.has_succeeded) {
        saver->count++;
        log_info("saved: %s/%s", saver->folder, task->name);
        reply(saver->requester, "saved the world as %s", task->name);
    } else {
        log_warning("%s", task->job.error.message);
        reply(saver->requester, "%s", task->job.error.message);
    }
    scene_free(&task->scene);
    free(task);
    saver->task = NULL;
    return true;
}
