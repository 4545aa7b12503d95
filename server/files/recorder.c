#include "server/files/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/io/atomic_file.h"
#include "common/io/clock.h"
#include "server/files/spool.h"
#include "server/recording/writer.h"

/// How far the disk may fall behind, in bytes. A patient recorder loses nothing by waiting early.
enum { LIVE_BACKLOG = 64 << 20, PATIENT_BACKLOG = 1 << 18 };

/// For the disk, when closing: a server must end within 2 s of a signal.
#define LIVE_PATIENCE (700 * MILLISECOND)

struct Recorder {
    RecordingWriter writer;
    Spool *spool;
    RecorderPace pace;
    Nanoseconds span_opened_at;
    uint64_t size;
    int failure;
    bool has_world, has_reported;
    char path[];
};

static void cannot_open(const char *path, int cause, Error *error) {
    if (cause == EEXIST)
        error_set(error, "already exists, and a recording never overwrites a file; name another, "
                         "or remove it");
    else
        error_set(error, "cannot record there: %s", strerror(cause));
    error_prefix(error, "%s: ", path);
}

Recorder *recorder_open(const char *path, RecorderPace pace, Error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    size_t backlog = pace == RECORDER_LIVE ? LIVE_BACKLOG : PATIENT_BACKLOG;
    Spool *spool = descriptor < 0 ? NULL : spool_start(descriptor, backlog);
    if (!spool) {
        cannot_open(path, errno, error);
        if (descriptor >= 0 && close(descriptor) == 0) unlink(path);
        return NULL;
    }
    atomic_file_sync_name(path);
    size_t path_size = strlen(path) + 1;
    Recorder *recorder = memory_allocate(1, sizeof *recorder + path_size);
    memcpy(recorder->path, path, path_size);
    recorder->writer = recording_begin((uint64_t)clock_unix_seconds());
    recorder->spool = spool;
    recorder->pace = pace;
    return recorder;
}

/// False for NULL, and once it has had to stop.
static bool recorder_is_running(const Recorder *recorder) {
    return recorder && recorder->failure == 0;
}

uint64_t recorder_size(const Recorder *recorder) {
    return recorder ? recorder->size : 0;
}

static void hand_over(Recorder *recorder) {
    recorder->size += recorder->writer.out.count;
    recorder->failure =
        spool_write(recorder->spool, &recorder->writer.out, recorder->pace == RECORDER_PATIENT);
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
              is_empty(recorder->path) ? "nothing was written" : "what was written still replays");
    error_prefix(error, "%s: ", recorder->path);
    return false;
}

void recorder_begin_world(Recorder *recorder, const SceneText *scene, Game *game) {
    if (!recorder_is_running(recorder)) return;
    recorder->has_world = true;
    recording_begin_world(&recorder->writer, scene, game);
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
        if (recorder->pace == RECORDER_LIVE) end_late_span(recorder, game);
        if (recorder->writer.tick == recorder->writer.span_start) hand_over(recorder);
    }
    return report_failure_once(recorder, error);
}

void recorder_hold(Recorder *recorder, Game *game) {
    if (!recorder_is_running(recorder) || recorder->writer.tick == recorder->writer.span_start)
        return;
    recording_end_span(&recorder->writer, game);
    hand_over(recorder);
}

void recorder_go_back(Recorder *recorder, const Game *game, uint64_t ticks) {
    if (!recorder_is_running(recorder)) return;
    recording_go_back(&recorder->writer, game, ticks);
    hand_over(recorder);
}

void recorder_end_world(Recorder *recorder, Game *game) {
    if (!recorder_is_running(recorder)) return;
    recording_end_span(&recorder->writer, game);
    if (recorder->has_world) hand_over(recorder);
}

bool recorder_close(Recorder *recorder, Error *error) {
    if (!recorder) return true;
    if (recorder_is_running(recorder) && recorder->has_world) {
        recording_end(&recorder->writer);
        hand_over(recorder);
    }
    recorder->failure = spool_finish(
        recorder->spool, recorder->pace == RECORDER_LIVE ? LIVE_PATIENCE : SPOOL_FOREVER);
    if (recorder->failure == SPOOL_UNSYNCED) {
        log_warning("%s: is complete, but the disk has not yet stored all of it", recorder->path);
        recorder->failure = 0;
    }
    bool is_whole = report_failure_once(recorder, error);
    if (is_empty(recorder->path)) unlink(recorder->path);  // it would bar the next try
    recording_writer_free(&recorder->writer);
    free(recorder);
    return is_whole;
}
