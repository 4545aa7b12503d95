#include "client/capture/film_file.h"

#include <string.h>
#include <strings.h>

const char *format_name(Format format) {
    static const char *const names[FORMAT_COUNT] = {"png", "gif", "mp4"};
    return names[format];
}

bool format_of_path(const char *path, Format *format) {
    const char *dot = strrchr(path, '.');
    for (*format = 0; dot && *format < FORMAT_COUNT; ++*format)
        if (strcasecmp(dot + 1, format_name(*format)) == 0) return true;
    return false;
}
