#include "client/capture/render_flags.h"

#include <stdlib.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/protocol/limits.h"

enum { MIN_SIDE = 16, MAX_SIDE = 4096, MAX_GIF_FPS = 50, MAX_FPS = 240 };

#define DEFAULT_SHOTS_PER_SECOND 2.0

static const CliManual MANUAL = {
    .title = "make a picture or a film of Topple",
    .description = "The file's ending chooses the format. On one machine, the same command gives "
                   "the same frames. A film has no HUD, overlays or players' avatars.",
    .notes = "A GIF or an MP4 needs ffmpeg. No display or GPU is needed.",
    .examples =
        (const CliEntry[]){
            {"topple render castle --shoot -o castle.gif", "Film the castle under fire."},
            {"topple render planks --camera 0,5,20 --target 0,2,0 -o planks.png",
             "Take a picture from a place of your choice."},
            {"topple render game.topple --from 1 --seconds 3 --slow 4 -o fall.mp4",
             "Show three seconds of a recording in slow motion."},
            {0},
        },
    .environment = (const CliEntry[]){{"PATH", "Where ffmpeg is looked for."}, {0}},
    .failure = "ffmpeg is missing or failed, there is no OpenGL 3.3, or the run was stopped.",
    .see_also = "topple topple-watch topple-server-scenes",
};

/// The flags that are read further once the table has been.
typedef struct {
    const char *size, *quality, *camera, *target;
    int64_t fps;
    bool shoots;
} Raw;

static bool read_size(const char *text, FilmFile *output, Error *error) {
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < MIN_SIDE || width > MAX_SIDE || height < MIN_SIDE || height > MAX_SIDE)
        return error_fail(error, "--size: \"%.80s\" is not like 640x360, with sides from %d to %d",
                          text, MIN_SIDE, MAX_SIDE);
    if (output->format == FORMAT_MP4 && (width % 2 || height % 2))
        return error_fail(error, "--size: an MP4's sides must be even; use %ldx%ld",
                          width - width % 2, height - height % 2);
    output->width = (int)width;
    output->height = (int)height;
    return true;
}

static bool read_output(FilmFile *output, const Raw *raw, Error *error) {
    if (!format_of_path(output->path, &output->format))
        return error_fail(error, "-o: \"%.200s\" does not end in .gif, .mp4 or .png", output->path);
    bool is_gif = output->format == FORMAT_GIF;
    int default_fps = is_gif ? 20 : 30;
    const char *default_size = is_gif ? "640x360" : "1280x720";
    output->fps = raw->fps ? (int)raw->fps : default_fps;
    if (is_gif && output->fps > MAX_GIF_FPS)
        return error_fail(error, "--fps: a GIF has at most %d; use fewer, or make an MP4",
                          MAX_GIF_FPS);
    return read_size(raw->size ? raw->size : default_size, output, error);
}

static bool read_point(const char *flag, const char *text, Vec3 *point, Error *error) {
    float parts[3];
    const char *at = text;
    for (int i = 0; text && i < 3; i++) {
        char *end;
        parts[i] = strtof(at, &end);
        if (end == at || *end != (i < 2 ? ',' : '\0') || !(fabsf(parts[i]) <= CAMERA_RANGE))
            return error_fail(error, "%s: \"%.80s\" is not like 11,8,-27, in metres within %g",
                              flag, text, (double)CAMERA_RANGE);
        at = end + 1;
    }
    if (text) *point = vec3(parts[0], parts[1], parts[2]);
    return true;
}

static bool read_raw(RenderFlags *flags, const Raw *raw, Error *error) {
    Framing *framing = &flags->framing;
    framing->has_position = raw->camera;
    framing->has_target = raw->target;
    if (raw->shoots && flags->shots_per_second == 0)
        flags->shots_per_second = DEFAULT_SHOTS_PER_SECOND;
    static const char *const qualities[] = {"high", "low"};
    flags->quality = quality_find(raw->quality);
    if (!flags->quality)
        return error_fail(error, "--quality: \"%.80s\" is not a quality; %s", raw->quality,
                          text_advise(raw->quality, qualities, COUNT_OF(qualities)).text);
    if (!read_output(&flags->output, raw, error)
        || !read_point("--camera", raw->camera, &framing->position, error)
        || !read_point("--target", raw->target, &framing->target, error))
        return false;
    return !raw->camera || !raw->target || vec3_distance(framing->position, framing->target) > 0
           || error_fail(error, "--target is where --camera is; move one of them");
}

bool render_flags_read(RenderFlags *flags, int argc, char *const *argv, ExitStatus *status) {
    *flags = (RenderFlags){.slowness = 1, .field_of_view = 60};
    Raw raw = {.quality = "high"};
    const CliOption options[] = {
        {"SCENE_OR_RECORDING", .help = "a built-in scene's name, a JSON file or a recording",
         .text = &flags->source, .required = true},
        {"-o", "FILE", "the .gif, .mp4 or .png to write", .text = &flags->output.path,
         .required = true},
        {"--force", .help = "replace that file if it exists", .toggle = &flags->output.may_replace},
        {"--size", "WxH", "in pixels (default 1280x720, and 640x360 for a GIF)", .text = &raw.size},
        {"--fps", "N", "frames a second (default 30, and 20 for a GIF)", .integer = &raw.fps,
         .min = 1, .max = MAX_FPS},
        {"--quality", "LEVEL", "high or low (default high)", .text = &raw.quality,
         .words = "high low"},
        {"--from", "SECONDS", "where to begin, or the moment of a PNG (default 0)",
         .number = &flags->from, .max = 1e7},
        {"--seconds", "SECONDS", "how much to show (default 6, or the rest of a recording)",
         .number = &flags->seconds, .min = 0.01, .max = 86400},
        {"--slow", "N", "make the film this many times as slow (default 1)",
         .number = &flags->slowness, .min = 0.1, .max = 100},
        {"--shoot", .help = "fire artillery at a scene", .toggle = &raw.shoots},
        {"--shoot-rate", "N", "as --shoot, with this many shots a second (default 2)",
         .number = &flags->shots_per_second, .min = 0.1, .max = TICKS_PER_SECOND},
        {"--camera", "X,Y,Z", "where to look from (default: the scene's view)",
         .text = &raw.camera},
        {"--target", "X,Y,Z", "what to look at (default: the scene's view)", .text = &raw.target},
        {"--orbit", "DEGREES", "circle the target by this much in each second of film",
         .number = &flags->framing.orbit, .min = -360, .max = 360},
        {"--fov", "DEGREES", "the view's angle from bottom to top (default 60)",
         .number = &flags->field_of_view, .min = 10, .max = 120},
    };
    CliCommand command = {"topple render",
                          "Makes a picture or a film of a scene or a recording, with no window.",
                          options, COUNT_OF(options), &MANUAL};
    if (!cli_read(&command, argc, argv, status)) return false;
    Error error;
    if (read_raw(flags, &raw, &error)) return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}
