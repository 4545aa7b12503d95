// Turns frames into a file: a PNG by itself, and the others through ffmpeg. One thread uses it from
// start to end, and no failure leaves a part of a file.
#pragma once

#include <stdint.h>

#include "client/film/film_file.h"
#include "client/film/partial_file.h"
#include "common/io/child.h"

typedef struct {
    FilmFile output;
    const atomic_bool *gives_up;
    PartialFile partial;
    Child ffmpeg;
    bool is_open, has_ffmpeg;
} Encoder;

/// It waits for ffmpeg until `gives_up`, which may be NULL, is raised or stop_is_requested.
bool encoder_open(Encoder *encoder, const FilmFile *output, const atomic_bool *gives_up,
                  Error *error);

/// A PNG takes one frame. After a failure it is closed.
bool encoder_add(Encoder *encoder, const uint8_t *frame, Error *error);

/// Closes it, and gives the file its name.
bool encoder_finish(Encoder *encoder, Error *error);

/// Closes it, if it is open, and leaves no file.
void encoder_abandon(Encoder *encoder);
