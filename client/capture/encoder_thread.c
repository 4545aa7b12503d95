#include "client/capture/encoder_thread.h"

#include "client/capture/encoder.h"
#include "client/capture/pictures_folder.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/system/clock.h"

struct EncoderThread {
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
};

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
    pictures_folder_new_path(writer->output.format, path);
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

EncoderThread *encoder_thread_begin(const FilmFile *output, size_t frame_count) {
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

uint8_t *encoder_thread_next_frame(EncoderThread *writer) {
    bool wants_more = writer->frames_handed < writer->frame_count && !writer->is_done;
    return wants_more && writer->frames_waiting == 0 ? writer->frame : NULL;
}

void encoder_thread_submit(EncoderThread *writer, size_t frames) {
    writer->frames_handed += frames;
    writer->frames_waiting = frames;
}

bool encoder_thread_is_done(const EncoderThread *writer) {
    return writer->is_done;
}

void encoder_thread_end(EncoderThread *writer, Error *line) {
    writer->gives_up = true;
    if (writer->has_thread) pthread_join(writer->thread, NULL);
    *line = writer->line;
    free(writer->frame);
    free(writer);
}
