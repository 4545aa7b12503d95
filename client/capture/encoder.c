#include "client/capture/encoder.h"

#include <errno.h>
#include <stb_image_write.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/capture/film_file.h"
#include "common/base/stop.h"

static bool cannot_write(const char *path, Error *error) {
    return error_fail(error, "%s: cannot be written: %s", path, strerror(errno));
}

static bool open_file(AtomicFile *file, const FilmFile *output, Error *error) {
    const char *path = output->path;
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "%s: exists, and is not an ordinary file; name another", path);
    if (atomic_file_open(file, path, output->may_replace ? ATOMIC_FILE_REPLACE : ATOMIC_FILE_NEW))
        return true;
    if (errno != EEXIST) return cannot_write(path, error);
    return error_fail(error, "%s: exists; name another file, or replace it with --force", path);
}

static bool start_ffmpeg(Encoder *encoder, Error *error) {
    char path[PATH_MAX];
    FfmpegCall call;
    ffmpeg_compose(&call, &encoder->output, encoder->file.draft);
    ChildPlan plan = {call.arguments, .stream = STDERR_FILENO, .path = path, .has_channel = true};
    encoder->has_ffmpeg = ffmpeg_find(path, error) && child_start(&encoder->ffmpeg, &plan, error);
    return encoder->has_ffmpeg;
}

bool encoder_open(Encoder *encoder, const FilmFile *output, const atomic_bool *gives_up,
                  Error *error) {
    *encoder = (Encoder){*output, gives_up, .is_open = false};
    encoder->is_open = open_file(&encoder->file, output, error);
    if (encoder->is_open && output->format != FORMAT_PNG && !start_ffmpeg(encoder, error))
        encoder_abandon(encoder);
    return encoder->is_open;
}

static void put_png_bytes(void *stream, void *data, int size) {
    fwrite(data, 1, (size_t)size, stream);
}

static bool write_png(const Encoder *encoder, const uint8_t *frame, Error *error) {
    const FilmFile *output = &encoder->output;
    FILE *stream = encoder->file.stream;
    int row = 3 * output->width;
    const uint8_t *top = frame + film_file_frame_bytes(output) - row;
    return (stbi_write_png_to_func(put_png_bytes, stream, output->width, output->height, 3, top,
                                   -row)
            && !ferror(stream))
           || cannot_write(output->path, error);
}

// It can end with status 0 after failing to write, but not without a word: it logs only errors.
static bool end_ffmpeg(Encoder *encoder, bool has_taken_all, Error *error) {
    const char *path = encoder->output.path;
    int status = child_finish(&encoder->ffmpeg, encoder->gives_up);
    bool has_complained = child_read_line(&encoder->ffmpeg, NULL);
    child_close(&encoder->ffmpeg);
    encoder->has_ffmpeg = false;
    struct stat file;
    if (has_taken_all && status == 0 && !has_complained && stat(encoder->file.draft, &file) == 0
        && file.st_size > 0)
        return true;
    if (stop_is_requested() || (encoder->gives_up && *encoder->gives_up))
        return error_fail(error, "stopped; %s was not written", path);
    if (has_complained && strstr(encoder->ffmpeg.line, "Unknown encoder"))
        return error_fail(
            error, "%s was not written; install an ffmpeg with libx264, or make a GIF", path);
    if (has_complained)
        return error_fail(error, "%s was not written; ffmpeg says: %s", path, encoder->ffmpeg.line);
    if (WIFSIGNALED(status))
        return error_fail(error, "%s was not written; ffmpeg was ended: %s", path,
                          strsignal(WTERMSIG(status)));
    return error_fail(error, "%s was not written; ffmpeg ended early, with status %d", path,
                      WEXITSTATUS(status));
}

bool encoder_add(Encoder *encoder, const uint8_t *frame, Error *error) {
    size_t size = film_file_frame_bytes(&encoder->output);
    if (encoder->output.format == FORMAT_PNG) {
        if (write_png(encoder, frame, error)) return true;
    } else {
        if (child_send(&encoder->ffmpeg, frame, size, encoder->gives_up)) return true;
        end_ffmpeg(encoder, false, error);
    }
    encoder_abandon(encoder);
    return false;
}

/// A film may have taken hours, so it is kept if its name was taken in that time.
static bool commit(Encoder *encoder, Error *error) {
    const char *path = encoder->output.path;
    AtomicFile *file = &encoder->file;
    if (atomic_file_commit(file)) return true;
    int cause = errno;
    cannot_write(path, error);
    if (cause != EEXIST && cause != EISDIR) return false;
    file->mode = ATOMIC_FILE_NEW;
    if (snprintf(file->path, PATH_MAX, "%s.%d.%s", path, getpid(),
                 format_name(encoder->output.format))
            < PATH_MAX
        && atomic_file_commit(file))
        error_set(error, "%s: cannot take this name: %s; the finished file is %s", path,
                  strerror(cause), file->path);
    return false;
}

bool encoder_finish(Encoder *encoder, Error *error) {
    bool is_written =
        (!encoder->has_ffmpeg || end_ffmpeg(encoder, true, error)) && commit(encoder, error);
    encoder_abandon(encoder);
    return is_written;
}

void encoder_abandon(Encoder *encoder) {
    if (encoder->has_ffmpeg) {
        child_kill(&encoder->ffmpeg);
        child_close(&encoder->ffmpeg);
    }
    if (encoder->is_open) atomic_file_close(&encoder->file);
    encoder->is_open = encoder->has_ffmpeg = false;
}
