#include "client/film/darkroom.h"

#include "client/film/album.h"
#include "client/film/encoder.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/io/clock.h"

struct Darkroom {
    Footage footage;
    size_t frame_count;
    pthread_t thread;
    bool has_thread;
    atomic_bool gives_up;
    size_t frames_handed;
    atomic_size_t frames_waiting;  // in the tray, which is then the thread's
    uint8_t *tray;
    atomic_bool is_done;  // publishes the line
    Error line;
};

static bool wait_for_frame(Darkroom *darkroom) {
    while (darkroom->frames_waiting == 0 && !darkroom->gives_up)
        clock_sleep_until(clock_now() + MILLISECOND);
    return darkroom->frames_waiting > 0
           || error_fail(&darkroom->line, "stopped; %s was not written", darkroom->footage.path);
}

static void *develop(void *argument) {
    Darkroom *darkroom = argument;
    Error *line = &darkroom->line;
    char path[PATH_MAX];
    album_choose_path(darkroom->footage.format, path);
    darkroom->footage.path = path;
    Encoder encoder;
    bool is_well = encoder_open(&encoder, &darkroom->footage, &darkroom->gives_up, line);
    for (size_t i = 0; is_well && i < darkroom->frame_count; i++) {
        is_well = wait_for_frame(darkroom) && encoder_add(&encoder, darkroom->tray, line);
        if (is_well) darkroom->frames_waiting--;
    }
    if (is_well && encoder_finish(&encoder, line))
        error_set(line, "Saved %s", path);
    else
        error_prefix(line, "Not saved: ");
    encoder_abandon(&encoder);
    darkroom->footage.path = NULL;
    darkroom->is_done = true;
    return NULL;
}

Darkroom *darkroom_begin(const Footage *footage, size_t frame_count) {
    Darkroom *darkroom = memory_allocate(1, sizeof *darkroom);
    darkroom->footage = *footage;
    darkroom->frame_count = frame_count;
    darkroom->tray = memory_allocate(footage_frame_bytes(footage), 1);
    darkroom->has_thread = thread_start(&darkroom->thread, develop, darkroom);
    if (darkroom->has_thread) return darkroom;
    error_set(&darkroom->line, "Not saved: cannot start a thread; close some programs");
    darkroom->is_done = true;
    return darkroom;
}

uint8_t *darkroom_tray(Darkroom *darkroom) {
    bool wants_more = darkroom->frames_handed < darkroom->frame_count && !darkroom->is_done;
    return wants_more && darkroom->frames_waiting == 0 ? darkroom->tray : NULL;
}

void darkroom_hand_over(Darkroom *darkroom, size_t frames) {
    darkroom->frames_handed += frames;
    darkroom->frames_waiting = frames;
}

bool darkroom_is_done(const Darkroom *darkroom) {
    return darkroom->is_done;
}

void darkroom_end(Darkroom *darkroom, Error *line) {
    darkroom->gives_up = true;
    if (darkroom->has_thread) pthread_join(darkroom->thread, NULL);
    *line = darkroom->line;
    free(darkroom->tray);
    free(darkroom);
}
