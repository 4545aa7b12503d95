// Writes one new file in the pictures folder, on a thread of its own, from frames that it is handed
// one at a time. Only encoder_thread_end waits.
#pragma once

#include <stdint.h>

#include "client/capture/film_file.h"
#include "common/base/error.h"

typedef struct EncoderThread EncoderThread;

/// It chooses the file's path itself. The caller owns the result.
EncoderThread *encoder_thread_begin(const FilmFile *output, size_t frame_count);

/// Room for the next frame; NULL while it is busy, and when it wants no more.
uint8_t *encoder_thread_next_frame(EncoderThread *writer);

/// That room has been filled, with a picture that lasts for so many frames.
void encoder_thread_submit(EncoderThread *writer, size_t frames);

bool encoder_thread_is_done(const EncoderThread *writer);

/// Frees it, and gives a line for the player. One that is not done gives up, and leaves no file.
void encoder_thread_end(EncoderThread *writer, Error *line);
