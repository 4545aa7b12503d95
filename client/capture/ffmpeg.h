// How ffmpeg is asked for a GIF or an MP4.
#pragma once

#include <limits.h>

#include "client/capture/film_file.h"
#include "common/base/error.h"

/// The arguments point into it, so it is not to be copied.
typedef struct {
    const char *arguments[48];  // NULL ends them
    char size[24], rate[12], output[PATH_MAX + 8];
} FfmpegCall;

/// Looks in PATH. The error says how to get it.
bool ffmpeg_find(char path[PATH_MAX], Error *error);

/// It is to read frames from its standard input, and write over `file`, whatever that is called.
void ffmpeg_compose(FfmpegCall *call, const FilmFile *output, const char *file);
