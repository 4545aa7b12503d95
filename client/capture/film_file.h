// The file that frames go into.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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
