#include "client/capture/capture.h"

#include <stdio.h>

#include "client/capture/clip_history.h"
#include "client/capture/encoder_thread.h"
#include "client/capture/ffmpeg.h"
#include "client/capture/offscreen.h"
#include "common/base/memory.h"
#include "common/system/clock.h"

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

static void collect(Capture *capture, EncoderThread **writer, bool gives_up) {
    if (!*writer || !(gives_up || encoder_thread_is_done(*writer))) return;
    encoder_thread_end(*writer, add_line(capture));
    *writer = NULL;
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
