// The file that frames go into, and how ffmpeg is asked for a GIF or an MP4.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/base/error.h"

typedef enum { FORMAT_PNG, FORMAT_GIF, FORMAT_MP4, FORMAT_COUNT } Format;

typedef struct {
    const char *path;  // borrowed
    Format format;
    int width, height;  // pixels; both even for an MP4
    int fps;
    bool may_replace;  // a file that is there
} FilmFile;

/// "png", "gif" or "mp4".
const char *format_name(Format format);

/// By the end of the name, in either case.
bool format_of_path(const char *path, Format *format);

/// A frame is three bytes a pixel, in rows from the bottom, as OpenGL gives it.
static inline size_t film_file_frame_bytes(const FilmFile *output) {
    return (size_t)output->width * (size_t)output->height * 3;
}

/// The arguments point into it, so it is not to be copied.
typedef struct {
    const char *arguments[48];  // NULL ends them
    char size[24], rate[12], output[PATH_MAX + 8];
} FfmpegCall;

/// Looks in PATH. The error says how to get it.
bool ffmpeg_find(char path[PATH_MAX], Error *error);

/// It is to read frames from its standard input, and write over `file`, whatever that is called.
void ffmpeg_compose(FfmpegCall *call, const FilmFile *output, const char *file);
