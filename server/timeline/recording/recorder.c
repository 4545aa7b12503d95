#include "server/timeline/recording/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/system/atomic_file.h"
#include "common/system/clock.h"
#include "common/system/folder.h"
#include "server/timeline/recording/spool.h"
#include "server/timeline/recording/writer.h"

/// How far the disk may fall behind, in bytes. A blocking recorder loses nothing by waiting early.
enum { LIVE_BACKLOG = 64 << 20, BLOCKING_BACKLOG = 1 << 18 };

/// For the disk, when closing: a server must end within 2 s of a signal.
#define LIVE_CLOSE_TIMEOUT (700 * MILLISECOND)

/// Only a whole file can be deleted, so under a limit one ends early once it has grown by this
/// share of that, or by the least that is worth a file.
enum { FILES_IN_LIMIT = 4, MIN_FILE_GROWTH = 16 << 20 };

struct Recorder {
    RecordingWriter writer;
    Spool *spool;
    RecorderMode mode;
    Nanoseconds span_opened_at;
    int failure;
    bool has_world, has_reported;

    Nanoseconds period, file_opened_at;
    uint64_t max_growth;       // bytes, of a file
    uint64_t size_at_opening;  // its first world's scene is not growth

    char first_file[PATH_MAX];
    char path[];  // of that, or of the folder
};

/// Takes over `descriptor`, which is -1 with errno set if the file could not be made.
static Recorder *start(const char *path, int descriptor, RecorderMode mode,
                       const RecordingFolder *folder, Error *error) {
    const char *file = folder ? folder->newest : path;
    size_t backlog = mode == RECORDER_LIVE ? LIVE_BACKLOG : BLOCKING_BACKLOG;
    Spool *spool = descriptor < 0 ? NULL : spool_start(descriptor, backlog, folder);
    if (!spool) {
        if (errno == EEXIST)
            error_set(error, "already exists, and a recording never overwrites a file; name "
                             "another, or remove it");
        else
            error_set(error, "cannot record there: %s", strerror(errno));
        error_prefix(error, "%s: ", path);
        if (descriptor >= 0 && close(descriptor) == 0) unlink(file);
        return NULL;
    }
    size_t path_size = strlen(path) + 1;
    Recorder *recorder = memory_allocate(1, sizeof *recorder + path_size);
    memcpy(recorder->path, path, path_size);
    snprintf(recorder->first_file, PATH_MAX, "%s", file);
    recorder->writer = recording_begin((uint64_t)clock_unix_seconds());
    recorder->spool = spool;
    recorder->mode = mode;
    recorder->period = INT64_MAX;
    recorder->max_growth = UINT64_MAX;
    recorder->file_opened_at = clock_now();
    return recorder;
}

Recorder *recorder_open(const char *path, RecorderMode mode, Error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) atomic_file_sync_name(path);
    return start(path, descriptor, mode, NULL, error);
}

Recorder *recorder_open_folder(const char *path, uint64_t limit, Nanoseconds period, Error *error) {
    RecordingFolder folder = {.limit = limit};
    snprintf(folder.path, sizeof folder.path, "%s", path);
    int descriptor = folder_make_above(path, 0777) ? recording_folder_add_file(&folder) : -1;
    Recorder *recorder = start(path, descriptor, RECORDER_LIVE, &folder, error);
    if (!recorder) return NULL;
    recorder->period = period;
    uint64_t share = limit / FILES_IN_LIMIT;
    if (limit > 0) recorder->max_growth = share > MIN_FILE_GROWTH ? share : MIN_FILE_GROWTH;
    return recorder;
}

/// False for NULL, and once it has had to stop.
static bool recorder_is_running(const Recorder *recorder) {
    return recorder && recorder->failure == 0;
}

static void hand_over(Recorder *recorder) {
    recorder->failure =
        spool_write(recorder->spool, &recorder->writer.out, recorder->mode == RECORDER_BLOCKING);
}

static bool is_empty(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}

static bool report_failure_once(Recorder *recorder, Error *error) {
    if (!recorder || recorder->failure == 0 || recorder->has_reported) return true;
    recorder->has_reported = true;
    error_set(error, "the recording has stopped: %s; %s",
              recorder->failure == SPOOL_TOO_SLOW ? "the disk does not keep up"
                                                  : strerror(recorder->failure),
              is_empty(recorder->first_file) ? "nothing was written"
                                             : "what was written still replays");
    error_prefix(error, "%s: ", recorder->path);
    return false;
}

/// If the disk has yet to finish the last rotation, this file grows a little longer.
static bool is_rotation_due(Recorder *recorder) {
    return recorder->has_world
           && (clock_now() - recorder->file_opened_at >= recorder->period
               || recorder->writer.size - recorder->size_at_opening >= recorder->max_growth)
           && spool_can_rotate(recorder->spool);
}

static void end_file(Recorder *recorder) {
    recording_end(&recorder->writer);
    hand_over(recorder);
}

static void note_new_file(Recorder *recorder) {
    recorder->file_opened_at = clock_now();
    recorder->size_at_opening = recorder->writer.size;
}

static void rotate_mid_world(Recorder *recorder, Game *game) {
    recording_end_span(&recorder->writer, game);
    end_file(recorder);
    if (!recorder_is_running(recorder)) return;
    spool_rotate(recorder->spool,
                 recording_continue(&recorder->writer, game, (uint64_t)clock_unix_seconds()));
    note_new_file(recorder);
}

void recorder_begin_world(Recorder *recorder, const SceneText *scene, Game *game) {
    if (!recorder_is_running(recorder)) return;
    if (is_rotation_due(recorder)) {
        end_file(recorder);
        if (!recorder_is_running(recorder)) return;
        spool_rotate(recorder->spool, (RecordingOpening){0});
        recording_writer_free(&recorder->writer);
        recorder->writer = recording_begin((uint64_t)clock_unix_seconds());
        recorder->has_world = false;
    }
    recording_begin_world(&recorder->writer, scene, game);
    if (!recorder->has_world) note_new_file(recorder);
    recorder->has_world = true;
    hand_over(recorder);
}

/// An overloaded game takes more than a second over a span, and no more than a second may be lost.
static void end_late_span(Recorder *recorder, Game *game) {
    Nanoseconds now = clock_now();
    if (recorder->writer.tick == recorder->writer.span_start + 1) recorder->span_opened_at = now;
    if (now - recorder->span_opened_at >= SECOND) recording_end_span(&recorder->writer, game);
}

bool recorder_tick(Recorder *recorder, Game *game, const GameCommands *commands, Error *error) {
    if (recorder_is_running(recorder)) {
        recording_add_tick(&recorder->writer, game, commands);
        if (recorder->mode == RECORDER_LIVE) end_late_span(recorder, game);
        if (is_rotation_due(recorder)) rotate_mid_world(recorder, game);
        if (recorder->writer.tick == recorder->writer.span_start) hand_over(recorder);
    }
    return report_failure_once(recorder, error);
}

/// Writes the poses and the hash after the last step, unless they are written.
static void hold(void *context, Game *game) {
    Recorder *recorder = *(Recorder **)context;
    if (!recorder_is_running(recorder) || recorder->writer.tick == recorder->writer.span_start)
        return;
    recording_end_span(&recorder->writer, game);
    hand_over(recorder);
}

static void go_back(void *context, const Game *game, uint64_t ticks) {
    Recorder *recorder = *(Recorder **)context;
    if (!recorder_is_running(recorder)) return;
    recording_go_back(&recorder->writer, game, ticks);
    hand_over(recorder);
}

RewindHooks recorder_rewind_hooks(Recorder **recorder) {
    return (RewindHooks){recorder, hold, go_back};
}

void recorder_end_world(Recorder *recorder, Game *game) {
    if (!recorder_is_running(recorder)) return;
    recording_end_span(&recorder->writer, game);
    if (recorder->has_world) hand_over(recorder);
}

bool recorder_close(Recorder *recorder, Error *error) {
    if (!recorder) return true;
    if (recorder_is_running(recorder) && recorder->has_world) end_file(recorder);
    recorder->failure = spool_finish(
        recorder->spool, recorder->mode == RECORDER_LIVE ? LIVE_CLOSE_TIMEOUT : SPOOL_FOREVER);
    if (recorder->failure == SPOOL_UNSYNCED) {
        log_warning("%s: is complete, but the disk has not yet stored all of it", recorder->path);
        recorder->failure = 0;
    }
    bool is_whole = report_failure_once(recorder, error);
    if (is_empty(recorder->first_file)) unlink(recorder->first_file);  // it would bar the next try
    recording_writer_free(&recorder->writer);
    free(recorder);
    return is_whole;
}
