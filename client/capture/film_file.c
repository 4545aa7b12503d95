#include "client/capture/film_file.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/system/child.h"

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

// clang-format off
// One palette is made from the whole film. An ordered dither stays put from frame to frame, so what
// does not move is not stored again.
static const char *const GIF_ARGUMENTS[] = {
    "-filter_complex",
    "vflip,split[a][b];[a]palettegen[palette];"
    "[b][palette]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle",
    NULL};

// The pixel format and the colours are those that every player takes. Left to choose, an
// ffmpeg without libx264 would write MPEG-4 Part 2 at 200 kbit/s, and say nothing.
static const char *const MP4_ARGUMENTS[] = {
    "-c:v", "libx264",
    "-vf", "vflip,scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709",
    "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-crf", "20",
    "-movflags", "+faststart", NULL};
// clang-format on

bool ffmpeg_find(char path[PATH_MAX], Error *error) {
    return child_find("ffmpeg", path)
           || error_fail(error, "ffmpeg is missing, and a GIF or an MP4 needs it; install it "
                                "(on Debian: sudo apt install ffmpeg), or make a PNG");
}

static const char **append(const char **end, const char *const *words) {
    while (*words) *end++ = *words++;
    return end;
}

// "file:" keeps a name from being taken for an option or a protocol, and "-f" for a pattern.
void ffmpeg_compose(FfmpegCall *call, const FilmFile *output, const char *file) {
    snprintf(call->size, sizeof call->size, "%dx%d", output->width, output->height);
    snprintf(call->rate, sizeof call->rate, "%d", output->fps);
    snprintf(call->output, sizeof call->output, "file:%s", file);
    // clang-format off
    const char *const input[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", call->size,
        "-framerate", call->rate, "-i", "pipe:0", NULL};
    // clang-format on
    const char *const result[] = {"-f", format_name(output->format), "-y", call->output, NULL};
    const char **end = append(call->arguments, input);
    end = append(end, output->format == FORMAT_GIF ? GIF_ARGUMENTS : MP4_ARGUMENTS);
    *append(end, result) = NULL;
}
