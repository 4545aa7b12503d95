// Turns frames into a file: a PNG by itself, and the others through ffmpeg. One thread uses it from
// start to end, and no failure leaves a part of a file.
#pragma once

#include <stdint.h>

#include "client/capture/film_file.h"
#include "common/system/atomic_file.h"
#include "common/system/child.h"

typedef struct {
    FilmFile output;
    const atomic_bool *gives_up;
    AtomicFile file;
    Child ffmpeg;
    bool is_open, has_ffmpeg;
} Encoder;

/// Refuses a path that is taken, unless it is an ordinary file that may be replaced.
/// It waits for ffmpeg until `gives_up`, which may be NULL, is raised or stop_is_requested.
bool encoder_open(Encoder *encoder, const FilmFile *output, const atomic_bool *gives_up,
                  Error *error);

/// A PNG takes one frame. After a failure it is closed.
bool encoder_add(Encoder *encoder, const uint8_t *frame, Error *error);

/// Closes it, and gives the file its name. If that has been taken since, the error says where
/// the finished file is.
bool encoder_finish(Encoder *encoder, Error *error);

/// Closes it, if it is open, and leaves no file.
void encoder_abandon(Encoder *encoder);
