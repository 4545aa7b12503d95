#include "client/film/camcorder.h"

#include <stdio.h>

#include "client/film/darkroom.h"
#include "client/film/easel.h"
#include "client/film/ffmpeg.h"
#include "client/film/keepsakes.h"
#include "common/base/memory.h"
#include "common/io/clock.h"

#define PATIENCE (10 * SECOND)  // at the end, for what is being saved

enum { KEPT_LINES = 4 };

struct Camcorder {
    bool wants_photo, wants_clip;
    Darkroom *photo, *clip;  // while they are being saved

    // None is added while a clip is drawn from them, so that memory stays within its bound.
    Keepsakes keepsakes;
    Easel easel;  // open while a clip is drawn
    size_t frames_drawn;

    Error lines[KEPT_LINES];  // by number
    uint64_t lines_taken, lines_added;
};

static Error *add_line(Camcorder *camcorder) {
    if (camcorder->lines_added - camcorder->lines_taken == KEPT_LINES) camcorder->lines_taken++;
    return &camcorder->lines[camcorder->lines_added++ % KEPT_LINES];
}

bool camcorder_take_line(Camcorder *camcorder, Error *line) {
    if (camcorder->lines_taken == camcorder->lines_added) return false;
    *line = camcorder->lines[camcorder->lines_taken++ % KEPT_LINES];
    return true;
}

Camcorder *camcorder_create(void) {
    return memory_allocate(1, sizeof(Camcorder));
}

void camcorder_want_photo(Camcorder *camcorder) {
    camcorder->wants_photo = true;
}

void camcorder_want_clip(Camcorder *camcorder) {
    camcorder->wants_clip = true;
}

static void take_photo(Camcorder *camcorder, const Picture *picture) {
    camcorder->wants_photo = false;
    Footage footage = {.format = FORMAT_PNG, picture->width, picture->height};
    camcorder->photo = darkroom_begin(&footage, 1);
    uint8_t *tray = darkroom_tray(camcorder->photo);
    if (!tray) return;
    easel_read(picture->width, picture->height, tray);
    darkroom_hand_over(camcorder->photo, 1);
}

static Footage clip_footage(const Picture *picture) {
    int side = picture->width > picture->height ? picture->width : picture->height;
    if (side < CLIP_MAX_SIDE) side = CLIP_MAX_SIDE;
    return (Footage){.format = FORMAT_GIF,
                     .width = (picture->width * CLIP_MAX_SIDE + side - 1) / side,
                     .height = (picture->height * CLIP_MAX_SIDE + side - 1) / side,
                     .fps = CLIP_FPS};
}

static void begin_clip(Camcorder *camcorder, const Picture *picture, const Quality *quality) {
    camcorder->wants_clip = false;
    Error *line = add_line(camcorder);
    Footage footage = clip_footage(picture);
    size_t frames = keepsakes_frame_count(&camcorder->keepsakes);
    char ffmpeg[PATH_MAX];
    if (camcorder->clip) {
        error_set(line, "The last clip is still being saved");
    } else if (frames == 0) {
        error_set(line, "Not saved: this world is too large for a clip");
    } else if (!ffmpeg_find(ffmpeg, line)
               || !easel_open(&camcorder->easel, quality, footage.width, footage.height, line)) {
        error_prefix(line, "Not saved: ");
        easel_close(&camcorder->easel);
    } else {
        error_set(line, "Saving the last %.1f s", (double)frames / CLIP_FPS);
        camcorder->clip = darkroom_begin(&footage, frames);
        camcorder->frames_drawn = 0;
    }
}

static void draw_clip_frame(Camcorder *camcorder) {
    uint8_t *tray = darkroom_tray(camcorder->clip);
    if (!tray) return;
    const Keepsakes *keepsakes = &camcorder->keepsakes;
    size_t first = camcorder->frames_drawn, end = first + 1,
           count = keepsakes_frame_count(keepsakes);
    const Picture *picture = keepsakes_picture(keepsakes, first);
    while (end < count && keepsakes_picture(keepsakes, end) == picture) end++;
    easel_draw(&camcorder->easel, picture, tray);
    darkroom_hand_over(camcorder->clip, end - first);
    camcorder->frames_drawn = end;
    if (end == count) easel_close(&camcorder->easel);
}

static void collect(Camcorder *camcorder, Darkroom **darkroom, bool gives_up) {
    if (!*darkroom || !(gives_up || darkroom_is_done(*darkroom))) return;
    darkroom_end(*darkroom, add_line(camcorder));
    *darkroom = NULL;
}

static void attend(Camcorder *camcorder, bool gives_up) {
    if (camcorder->clip) draw_clip_frame(camcorder);
    collect(camcorder, &camcorder->photo, gives_up);
    collect(camcorder, &camcorder->clip, gives_up);
    if (!camcorder->clip) easel_close(&camcorder->easel);
}

void camcorder_frame(Camcorder *camcorder, const Picture *picture, const Quality *quality,
                     Nanoseconds now) {
    if (picture->width <= 0 || picture->height <= 0) return;
    if (camcorder->wants_photo && !camcorder->photo) take_photo(camcorder, picture);
    if (!camcorder->easel.renderer) keepsakes_offer(&camcorder->keepsakes, picture, now);
    if (camcorder->wants_clip) begin_clip(camcorder, picture, quality);
    attend(camcorder, false);
}

void camcorder_destroy(Camcorder *camcorder) {
    if (!camcorder) return;
    for (Nanoseconds limit = clock_now() + PATIENCE; camcorder->photo || camcorder->clip;) {
        attend(camcorder, clock_now() > limit);
        clock_sleep_until(clock_now() + MILLISECOND);
    }
    for (Error line; camcorder_take_line(camcorder, &line);) puts(line.message);
    keepsakes_free(&camcorder->keepsakes);
    free(camcorder);
}
