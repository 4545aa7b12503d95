// The command line of `topple render`.
#pragma once

#include "client/capture/film_file.h"
#include "client/capture/framing.h"
#include "client/render/quality.h"
#include "common/base/error.h"

#define SCENE_FILM_SECONDS 6.0

typedef struct {
    const char *source;
    FilmFile output;
    const Quality *quality;
    double from, seconds;  // of the world's time; `seconds` is 0 when it was not given
    double slowness;
    double shots_per_second;  // 0 for none
    Framing framing;
    double field_of_view;  // degrees
} RenderFlags;

/// Returns true when the film should be made. Otherwise it has printed the help, the version or an
/// error, and the program should exit with `status`.
bool render_flags_read(RenderFlags *flags, int argc, char *const *argv, ExitStatus *status);
