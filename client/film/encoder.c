#include "client/film/encoder.h"

#include <errno.h>
#include <stb_image_write.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/film/ffmpeg.h"
#include "common/base/stop.h"

typedef struct {
    int file;
    int failure;  // an errno
} PngOutput;

static bool start_ffmpeg(Encoder *encoder, Error *error) {
    char path[PATH_MAX];
    FfmpegCall call;
    ffmpeg_compose(&call, &encoder->output, encoder->partial.hidden);
    ChildPlan plan = {call.arguments, .stream = STDERR_FILENO, .path = path, .has_channel = true};
    encoder->has_ffmpeg = ffmpeg_find(path, error) && child_start(&encoder->ffmpeg, &plan, error);
    return encoder->has_ffmpeg;
}

bool encoder_open(Encoder *encoder, const FilmFile *output, const atomic_bool *gives_up,
                  Error *error) {
    *encoder = (Encoder){*output, gives_up, .is_open = false};
    encoder->is_open =
        partial_file_begin(&encoder->partial, output->path, output->may_replace, error);
    if (encoder->is_open && output->format != FORMAT_PNG && !start_ffmpeg(encoder, error))
        encoder_abandon(encoder);
    return encoder->is_open;
}

static void write_png_bytes(void *context, void *data, int size) {
    PngOutput *png = context;
    for (char *at = data, *end = at + size; at < end && !png->failure;) {
        ssize_t written = write(png->file, at, (size_t)(end - at));
        if (written > 0) at += written;
        if (written < 0 && errno != EINTR) png->failure = errno;
    }
}

static bool write_png(const Encoder *encoder, const uint8_t *frame, Error *error) {
    const FilmFile *output = &encoder->output;
    PngOutput png = {encoder->partial.file, 0};
    int row = 3 * output->width;
    const uint8_t *top = frame + film_file_frame_bytes(output) - row;
    if (!stbi_write_png_to_func(write_png_bytes, &png, output->width, output->height, 3, top, -row))
        png.failure = ENOMEM;
    return !png.failure
           || error_fail(error, "%s: cannot be written: %s", output->path, strerror(png.failure));
}

// It can end with status 0 after failing to write, but not without a word: it logs only errors.
static bool end_ffmpeg(Encoder *encoder, bool has_taken_all, Error *error) {
    const char *path = encoder->output.path;
    int status = child_finish(&encoder->ffmpeg, encoder->gives_up);
    bool has_complained = child_read_line(&encoder->ffmpeg, NULL);
    child_close(&encoder->ffmpeg);
    encoder->has_ffmpeg = false;
    struct stat file;
    if (has_taken_all && status == 0 && !has_complained && stat(encoder->partial.hidden, &file) == 0
        && file.st_size > 0)
        return true;
    if (stop_is_requested() || (encoder->gives_up && *encoder->gives_up))
        return error_fail(error, "stopped; %s was not written", path);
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

bool encoder_finish(Encoder *encoder, Error *error) {
    if (encoder->has_ffmpeg && !end_ffmpeg(encoder, true, error)) {
        encoder_abandon(encoder);
        return false;
    }
    encoder->is_open = false;
    return partial_file_publish(&encoder->partial, error);
}

void encoder_abandon(Encoder *encoder) {
    if (encoder->has_ffmpeg) {
        child_kill(&encoder->ffmpeg);
        child_close(&encoder->ffmpeg);
    }
    if (encoder->is_open) partial_file_discard(&encoder->partial);
    encoder->is_open = encoder->has_ffmpeg = false;
}
