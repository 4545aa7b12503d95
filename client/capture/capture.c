#include "client/capture/capture.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "client/capture/clip_history.h"
#include "client/capture/encoder.h"
#include "client/capture/film_file.h"
#include "client/capture/offscreen.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/system/clock.h"
#include "common/system/user_folders.h"

// ---- Where the files go ----

enum { FOLDER_BYTES = PATH_MAX - 128, MOST_IN_A_SECOND = 100 };

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// The line is XDG_PICTURES_DIR="$HOME/Pictures", or has a whole path.
static bool read_desktop_folder(const char *home, char folder[FOLDER_BYTES]) {
    char line[PATH_MAX], value[1024];
    FILE *file = user_config_path("user-dirs.dirs", line) ? fopen(line, "re") : NULL;
    if (!file) return false;
    bool is_found = false;
    for (int i = 0; i < 256 && !is_found && fgets(line, sizeof line, file); i++)
        is_found = sscanf(line, "XDG_PICTURES_DIR=\"%1023[^\"]", value) == 1;
    fclose(file);
    if (!is_found) return false;
    bool is_at_home = strncmp(value, "$HOME", 5) == 0;
    snprintf(folder, FOLDER_BYTES, "%s%s", is_at_home ? home : "", value + (is_at_home ? 5 : 0));
    return is_folder(folder);
}

static bool find_folder(char folder[FOLDER_BYTES]) {
    const char *home = user_home_folder();
    if (!home) return false;
    if (read_desktop_folder(home, folder)) return true;
    snprintf(folder, FOLDER_BYTES, "%s/Pictures", home);
    return is_folder(folder);
}

/// A path that is free, such as ~/Pictures/topple-2026-12-25-193005.png. The folder is the first
/// that exists of the desktop's own for pictures, ~/Pictures and the working one.
static void choose_path(Format format, char path[PATH_MAX]) {
    char folder[FOLDER_BYTES], stamp[32] = "", suffix[16] = "";
    bool has_folder = find_folder(folder);
    time_t now = time(NULL);
    struct tm local;
    if (localtime_r(&now, &local)) strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", &local);
    for (int number = 2; number <= MOST_IN_A_SECOND; number++) {
        snprintf(path, PATH_MAX, "%s%stopple-%s%s.%s", has_folder ? folder : "",
                 has_folder ? "/" : "", stamp, suffix, format_name(format));
        if (lstat(path, &(struct stat){0}) != 0) return;
        snprintf(suffix, sizeof suffix, "-%d", number);
    }
}

// ---- Writing on a thread ----

/// Writes one new file, from frames that it is handed one at a time.
typedef struct {
    FilmFile output;
    size_t frame_count;
    pthread_t thread;
    bool has_thread;
    atomic_bool gives_up;
    size_t frames_handed;
    atomic_size_t frames_waiting;  // in `frame`, which is then the thread's
    uint8_t *frame;
    atomic_bool is_done;  // publishes the line
    Error line;
} EncoderThread;

static bool wait_for_frame(EncoderThread *writer) {
    while (writer->frames_waiting == 0 && !writer->gives_up)
        clock_sleep_until(clock_now() + MILLISECOND);
    return writer->frames_waiting > 0
           || error_fail(&writer->line, "stopped; %s was not written", writer->output.path);
}

static void *encode(void *argument) {
    EncoderThread *writer = argument;
    Error *line = &writer->line;
    char path[PATH_MAX];
    choose_path(writer->output.format, path);
    writer->output.path = path;
    Encoder encoder;
    bool is_ok = encoder_open(&encoder, &writer->output, &writer->gives_up, line);
    for (size_t i = 0; is_ok && i < writer->frame_count; i++) {
        is_ok = wait_for_frame(writer) && encoder_add(&encoder, writer->frame, line);
        if (is_ok) writer->frames_waiting--;
    }
    if (is_ok && encoder_finish(&encoder, line))
        error_set(line, "Saved %s", path);
    else
        error_prefix(line, "Not saved: ");
    encoder_abandon(&encoder);
    writer->output.path = NULL;
    writer->is_done = true;
    return NULL;
}

static EncoderThread *encoder_thread_begin(const FilmFile *output, size_t frame_count) {
    EncoderThread *writer = memory_allocate(1, sizeof *writer);
    writer->output = *output;
    writer->frame_count = frame_count;
    writer->frame = memory_allocate(film_file_frame_bytes(output), 1);
    writer->has_thread = thread_start(&writer->thread, encode, writer);
    if (writer->has_thread) return writer;
    error_set(&writer->line, "Not saved: cannot start a thread; close some programs");
    writer->is_done = true;
    return writer;
}

/// Room for the next frame; NULL while it is busy, and when it wants no more.
static uint8_t *encoder_thread_next_frame(EncoderThread *writer) {
    bool wants_more = writer->frames_handed < writer->frame_count && !writer->is_done;
    return wants_more && writer->frames_waiting == 0 ? writer->frame : NULL;
}

/// That room has been filled, with a picture that lasts for so many frames.
static void encoder_thread_submit(EncoderThread *writer, size_t frames) {
    writer->frames_handed += frames;
    writer->frames_waiting = frames;
}

// ---- Screenshots and clips ----

#define EXIT_TIMEOUT (10 * SECOND)  // at the end, for what is being saved

enum { KEPT_LINES = 4 };

struct Capture {
    bool wants_screenshot, wants_clip;
    EncoderThread *screenshot, *clip;  // while they are being saved

    // None is added while a clip is drawn from them, so that memory stays within its bound.
    ClipHistory history;
    Offscreen offscreen;  // open while a clip is drawn
    size_t frames_drawn;

    Error lines[KEPT_LINES];  // by number
    uint64_t lines_taken, lines_added;
};

static Error *add_line(Capture *capture) {
    if (capture->lines_added - capture->lines_taken == KEPT_LINES) capture->lines_taken++;
    return &capture->lines[capture->lines_added++ % KEPT_LINES];
}

bool capture_take_line(Capture *capture, Error *line) {
    if (capture->lines_taken == capture->lines_added) return false;
    *line = capture->lines[capture->lines_taken++ % KEPT_LINES];
    return true;
}

Capture *capture_create(void) {
    return memory_allocate(1, sizeof(Capture));
}

void capture_want_screenshot(Capture *capture) {
    capture->wants_screenshot = true;
}

void capture_want_clip(Capture *capture) {
    capture->wants_clip = true;
}

static void take_screenshot(Capture *capture, const Picture *picture) {
    capture->wants_screenshot = false;
    FilmFile output = {.format = FORMAT_PNG, picture->width, picture->height};
    capture->screenshot = encoder_thread_begin(&output, 1);
    uint8_t *frame = encoder_thread_next_frame(capture->screenshot);
    if (!frame) return;
    offscreen_read(picture->width, picture->height, frame);
    encoder_thread_submit(capture->screenshot, 1);
}

static FilmFile clip_file(const Picture *picture) {
    int side = picture->width > picture->height ? picture->width : picture->height;
    if (side < CLIP_MAX_SIDE) side = CLIP_MAX_SIDE;
    return (FilmFile){.format = FORMAT_GIF,
                      .width = (picture->width * CLIP_MAX_SIDE + side - 1) / side,
                      .height = (picture->height * CLIP_MAX_SIDE + side - 1) / side,
                      .fps = CLIP_FPS};
}

static void begin_clip(Capture *capture, const Picture *picture, const Quality *quality) {
    capture->wants_clip = false;
    Error *line = add_line(capture);
    FilmFile output = clip_file(picture);
    size_t frames = clip_history_frame_count(&capture->history);
    char ffmpeg[PATH_MAX];
    if (capture->clip) {
        error_set(line, "The last clip is still being saved");
    } else if (frames == 0) {
        error_set(line, "Not saved: this world is too large for a clip");
    } else if (!ffmpeg_find(ffmpeg, line)
               || !offscreen_open(&capture->offscreen, quality, output.width, output.height,
                                  line)) {
        error_prefix(line, "Not saved: ");
        offscreen_close(&capture->offscreen);
    } else {
        error_set(line, "Saving the last %.1f s", (double)frames / CLIP_FPS);
        capture->clip = encoder_thread_begin(&output, frames);
        capture->frames_drawn = 0;
    }
}

static void draw_clip_frame(Capture *capture) {
    uint8_t *frame = encoder_thread_next_frame(capture->clip);
    if (!frame) return;
    const ClipHistory *history = &capture->history;
    size_t first = capture->frames_drawn, end = first + 1,
           count = clip_history_frame_count(history);
    const Picture *picture = clip_history_picture(history, first);
    while (end < count && clip_history_picture(history, end) == picture) end++;
    offscreen_draw(&capture->offscreen, picture, frame);
    encoder_thread_submit(capture->clip, end - first);
    capture->frames_drawn = end;
    if (end == count) offscreen_close(&capture->offscreen);
}

/// Frees a writer that is done, and adds its line. One that gives up leaves no file.
static void collect(Capture *capture, EncoderThread **place, bool gives_up) {
    EncoderThread *writer = *place;
    if (!writer || !(gives_up || writer->is_done)) return;
    writer->gives_up = true;
    if (writer->has_thread) pthread_join(writer->thread, NULL);
    *add_line(capture) = writer->line;
    free(writer->frame);
    free(writer);
    *place = NULL;
}

static void advance_saving(Capture *capture, bool gives_up) {
    if (capture->clip) draw_clip_frame(capture);
    collect(capture, &capture->screenshot, gives_up);
    collect(capture, &capture->clip, gives_up);
    if (!capture->clip) offscreen_close(&capture->offscreen);
}

void capture_frame(Capture *capture, const Picture *picture, const Quality *quality,
                   Nanoseconds now) {
    if (picture->width <= 0 || picture->height <= 0) return;
    if (capture->wants_screenshot && !capture->screenshot) take_screenshot(capture, picture);
    if (!capture->offscreen.renderer) clip_history_offer(&capture->history, picture, now);
    if (capture->wants_clip) begin_clip(capture, picture, quality);
    advance_saving(capture, false);
}

void capture_destroy(Capture *capture) {
    if (!capture) return;
    for (Nanoseconds limit = clock_now() + EXIT_TIMEOUT; capture->screenshot || capture->clip;) {
        advance_saving(capture, clock_now() > limit);
        clock_sleep_until(clock_now() + MILLISECOND);
    }
    for (Error line; capture_take_line(capture, &line);) puts(line.message);
    clip_history_free(&capture->history);
    free(capture);
}
