#include "client/capture/render_command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/capture/annotations.h"
#include "client/capture/encoder.h"
#include "client/capture/feed_reader.h"
#include "client/capture/film_file.h"
#include "client/capture/framing.h"
#include "client/capture/offscreen.h"
#include "client/render/effects/effects.h"
#include "client/render/quality.h"
#include "common/base/cli/cli.h"
#include "common/base/error.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/base/text.h"
#include "common/json/value.h"
#include "common/protocol/limits.h"

// ---- The command line ----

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
    uint32_t shows;
    bool has_lesson;
    double hold;  // s of film at each of its pauses
} RenderFlags;

enum { MIN_SIDE = 16, MAX_SIDE = 4096, MAX_GIF_FPS = 50, MAX_FPS = 240 };

#define DEFAULT_SHOTS_PER_SECOND 2.0

static const CliManual MANUAL = {
    .title = "make a picture or a film of Topple",
    .description = "The file's ending chooses the format. On one machine, the same command gives "
                   "the same frames. A film has no HUD or players' avatars.",
    .notes = "A GIF or an MP4 needs ffmpeg. No display or GPU is needed.\n"
             "--show takes any of contacts, bounds, islands, velocities, sweeps, joints, bonds and "
             "ledger.",
    .examples =
        (const CliEntry[]){
            {"topple render castle --shoot -o castle.gif", "Film the castle under fire."},
            {"topple render planks --camera 0,5,20 --target 0,2,0 -o planks.png",
             "Take a picture from a place of your choice."},
            {"topple render game.topple --from 1 --seconds 3 --slow 4 -o fall.mp4",
             "Show three seconds of a recording in slow motion."},
            {"topple render lesson-2 --lesson --from 1.5 -o contacts.png",
             "Take a picture that explains itself."},
            {0},
        },
    .environment = (const CliEntry[]){{"PATH", "Where ffmpeg is looked for."}, {0}},
    .failure = "ffmpeg is missing or failed, there is no OpenGL 3.3, or the run was stopped.",
    .see_also = "topple topple-watch topple-server-scenes",
};

/// The flags that are read further once the table has been.
typedef struct {
    const char *size, *quality, *camera, *target, *shows;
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

static bool read_output(FilmFile *output, const Raw *raw, bool has_lesson, Error *error) {
    if (!format_of_path(output->path, &output->format))
        return error_fail(error, "-o: \"%.200s\" does not end in .gif, .mp4 or .png", output->path);
    bool is_gif = output->format == FORMAT_GIF;
    int default_fps = is_gif ? 20 : 30;
    const char *gif_size = has_lesson ? "960x540" : "640x360";  // or its panels would hide it
    const char *default_size = is_gif ? gif_size : "1280x720";
    output->fps = raw->fps ? (int)raw->fps : default_fps;
    if (is_gif && output->fps > MAX_GIF_FPS)
        return error_fail(error, "--fps: a GIF has at most %d; use fewer, or make an MP4",
                          MAX_GIF_FPS);
    return read_size(raw->size ? raw->size : default_size, output, error);
}

static bool read_point(const char *flag, const char *text, Vec3 *point, Error *error) {
    if (!text) return true;
    float parts[3];
    const char *at = text;
    for (int i = 0; i < 3; i++) {
        char *end;
        parts[i] = strtof(at, &end);
        if (end == at || *end != (i < 2 ? ',' : '\0') || !(fabsf(parts[i]) <= CAMERA_RANGE))
            return error_fail(error, "%s: \"%.80s\" is not like 11,8,-27, in metres within %g",
                              flag, text, (double)CAMERA_RANGE);
        at = end + 1;
    }
    *point = vec3(parts[0], parts[1], parts[2]);
    return true;
}

/// `list` may be NULL.
static bool read_shows(const char *list, uint32_t *shows, Error *error) {
    static const char *const names[] = {"contacts", "bounds", "islands", "velocities",
                                        "sweeps",   "joints", "bonds",   "ledger"};
    static const Show bits[] = {SHOW_CONTACTS, SHOW_BOUNDS, SHOW_ISLANDS, SHOW_VELOCITIES,
                                SHOW_SWEEPS,   SHOW_JOINTS, SHOW_BONDS,   SHOW_LEDGER};
    while (list) {
        char word[40];
        size_t size = strcspn(list, ","), index;
        snprintf(word, sizeof word, "%.*s", (int)size, list);
        if (!choices_find((Choices){"an overlay", names, COUNT_OF(names)}, word, &index, error)) {
            error_prefix(error, "--show: ");
            return false;
        }
        *shows |= bits[index];
        list = list[size] ? list + size + 1 : NULL;
    }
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
    if (!read_output(&flags->output, raw, flags->has_lesson, error)
        || !read_shows(raw->shows, &flags->shows, error)
        || !read_point("--camera", raw->camera, &framing->position, error)
        || !read_point("--target", raw->target, &framing->target, error))
        return false;
    return !raw->camera || !raw->target || vec3_distance(framing->position, framing->target) > 0
           || error_fail(error, "--target is where --camera is; move one of them");
}

/// Returns false once it has printed the help, the version or an error.
static bool read_flags(RenderFlags *flags, int argc, char *const *argv, ExitStatus *status) {
    *flags = (RenderFlags){.slowness = 1, .field_of_view = 60, .hold = 8};
    Raw raw = {.quality = "high"};
    const CliOption options[] = {
        {"SCENE_OR_RECORDING", .help = "a built-in scene's name, a JSON file or a recording",
         .text = &flags->source, .required = true},
        {"-o", "FILE", "the .gif, .mp4 or .png to write", .text = &flags->output.path,
         .required = true},
        {"--force", .help = "replace that file if it exists", .toggle = &flags->output.may_replace},
        {"--size", "WxH", "in pixels (default 1280x720; a GIF 640x360, or 960x540 for a lesson)",
         .text = &raw.size},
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
        {"--show", "LIST", "the lab's overlays to draw, such as contacts,velocities",
         .text = &raw.shows,
         .words = "contacts bounds islands velocities sweeps joints bonds ledger"},
        {"--lesson", .help = "draw a lesson's captions, and what each part shows",
         .toggle = &flags->has_lesson},
        {"--hold", "SECONDS", "how long a film stands where that lesson pauses (default 8)",
         .number = &flags->hold, .max = 60},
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

// ---- The film ----

/// Played before the first frame, so that it has the trails and dust of what went before.
enum { LEAD_IN_TICKS = 5 * TICKS_PER_SECOND };

/// ffmpeg holds every frame, at four bytes a pixel, until it has made the palette.
#define MAX_GIF_PIXELS 5e8

typedef struct {
    RenderFlags flags;
    double first_tick;
    size_t frame_count;
    Progress progress;
    ExitStatus failure;  // if the step that is under way fails

    FeedReader feed;
    Framing framing;
    Effects *effects;
    Picture picture;
    Annotations annotations;
    Headless headless;
    Offscreen offscreen;
    uint8_t *frame;
    Encoder encoder;
} Film;

static bool open_feed(Film *film, Error *error) {
    // To a thousandth, so that a time which was typed for a whole tick falls on it.
    film->first_tick = round(film->flags.from * TICKS_PER_SECOND * 1000) / 1000;
    const RenderFlags *flags = &film->flags;
    int lead_in = flags->has_lesson || flags->shows & SHOW_LEDGER ? LEDGER_TICKS : LEAD_IN_TICKS;
    FeedOptions options = {flags->source, (uint64_t)fmax(film->first_tick - lead_in, 0),
                           flags->shots_per_second, flags->shows, flags->has_lesson};
    Waiting waiting;
    waiting_begin(&waiting, "loading");
    bool is_open = feed_reader_open(&film->feed, &options, error);
    waiting_end(&waiting);
    if (!is_open) film->failure = film->feed.failure;
    return is_open;
}

/// The film stands still at a lesson's pauses.
static double tick_of_frame(const Film *film, size_t frame) {
    const RenderFlags *flags = &film->flags;
    const FeedStart *start = &film->feed.start;
    double tick =
        film->first_tick + (double)frame * TICKS_PER_SECOND / (flags->output.fps * flags->slowness);
    double held = flags->hold * TICKS_PER_SECOND / flags->slowness;
    for (size_t i = 0; i < start->pause_count; i++)
        if (start->pauses[i] >= film->first_tick && tick > start->pauses[i])
            tick = fmax(start->pauses[i], tick - held);
    return fmin(tick, (double)start->last_tick);
}

static int count_pauses(const Film *film, double seconds) {
    const FeedStart *start = &film->feed.start;
    double end = film->first_tick + seconds * TICKS_PER_SECOND;
    int count = 0;
    for (size_t i = 0; i < start->pause_count; i++)
        count += start->pauses[i] >= film->first_tick && start->pauses[i] <= end;
    return count;
}

static bool count_frames(Film *film, Error *error) {
    const RenderFlags *flags = &film->flags;
    const FilmFile *output = &flags->output;
    double seconds = flags->seconds > 0 ? flags->seconds : SCENE_FILM_SECONDS;
    if (film->feed.start.last_tick != FEED_ENDLESS) {
        double left = ((double)film->feed.start.last_tick - film->first_tick) / TICKS_PER_SECOND;
        if (left < 0)
            return error_fail(error, "%s: ends at %.2f s; give --from an earlier time",
                              flags->source, floor(100 * (flags->from + left)) / 100);
        if (flags->seconds > left && output->format != FORMAT_PNG)
            log_warning("%s: has only %.2f s from there", flags->source, left);
        if (flags->seconds == 0 || flags->seconds > left) seconds = left;
    }
    double held = flags->hold * count_pauses(film, seconds);
    double frames = fmax(round((seconds * flags->slowness + held) * output->fps), 1);
    double most = floor(MAX_GIF_PIXELS / output->width / output->height);
    if (output->format == FORMAT_GIF && frames > most)
        return error_fail(error,
                          "a GIF of this size has at most %.0f frames, and this one needs %.0f; "
                          "give fewer --seconds or a smaller --size, or make an MP4",
                          most, frames);
    film->frame_count = output->format == FORMAT_PNG ? 1 : (size_t)frames;
    return true;
}

static bool check_output_is_not_source(const RenderFlags *flags, Error *error) {
    struct stat in, out;
    return stat(flags->source, &in) != 0 || stat(flags->output.path, &out) != 0
           || in.st_dev != out.st_dev || in.st_ino != out.st_ino
           || error_fail(error, "%s: is what is being rendered; name another file",
                         flags->output.path);
}

// All that can be wrong with what was typed comes before the first frame is drawn.
static bool prepare(Film *film, Error *error) {
    const FilmFile *output = &film->flags.output;
    char ffmpeg[PATH_MAX];
    film->failure = EXIT_STATUS_FAILED;
    if (output->format != FORMAT_PNG && !ffmpeg_find(ffmpeg, error)) return false;
    film->failure = EXIT_STATUS_BAD_INPUT;
    if (!check_output_is_not_source(&film->flags, error)
        || !encoder_open(&film->encoder, output, NULL, error) || !open_feed(film, error)
        || !count_frames(film, error))
        return false;

    film->failure = EXIT_STATUS_FAILED;
    film->effects = effects_create();
    film->frame = memory_allocate(film_file_frame_bytes(output), 1);
    film->picture = (Picture){.width = output->width,
                              .height = output->height,
                              .field_of_view = (float)film->flags.field_of_view * PI / 180};
    bool is_annotated = film->flags.shows != 0 || film->flags.has_lesson;
    return headless_open(&film->headless, error)
           && offscreen_open(&film->offscreen, film->flags.quality, output->width, output->height,
                             error)
           && (!is_annotated || annotations_open(&film->annotations, error));
}

static View compose(Film *film, float fraction, double seconds) {
    View view = feed_reader_view(&film->feed, fraction);
    film->picture.camera = framing_camera(&film->framing, seconds);
    const View *tinted = annotations_tint(&film->annotations, &film->feed.now, &view);
    effects_compose(film->effects, tinted, (Aim){0}, &film->picture);
    return view;
}

static void draw(Film *film, float fraction, double seconds) {
    Annotations *annotations = &film->annotations;
    View view = compose(film, fraction, seconds);
    if (annotations->renderer)
        annotations_compose(annotations, &film->feed.now, &view, &film->picture);
    offscreen_draw_with_canvas(&film->offscreen, &film->picture, annotations->renderer,
                               &annotations->canvas, film->frame);
}

static bool advance(Film *film, Error *error) {
    if (!feed_reader_advance(&film->feed, error)) {
        film->failure = film->feed.failure;
        return false;
    }
    const FeedFrame *now = &film->feed.now;
    if (now->head.notice[0]) {
        progress_clear(&film->progress);
        log_warning("%s: %s", film->flags.source, now->head.notice);
    }
    annotations_follow(&film->annotations, now);
    film->picture.gravity = now->head.gravity;
    if (now->head.is_cut) effects_reset(film->effects);
    if (now->head.is_new_world) {
        View view = feed_reader_view(&film->feed, 0);
        film->framing = framing_complete(film->flags.framing, now->head.start_view, &view);
        film->picture.has_ground = now->head.has_ground;
    }
    for (uint32_t i = 0; i < now->head.impact_count; i++)
        effects_add_impact(film->effects, &now->impacts[i]);
    return true;
}

static bool seek_to_start(Film *film, Error *error) {
    film->progress = progress_start("winding");
    do {
        if (!advance(film, error)) return false;
        compose(film, 0, 0);
        progress_update(&film->progress, (double)film->feed.now.head.tick / (film->first_tick + 1));
    } while (film->feed.now.head.tick < (uint64_t)film->first_tick);
    progress_clear(&film->progress);
    return true;
}

static bool render_frames(Film *film, Error *error) {
    const RenderFlags *flags = &film->flags;
    film->progress = progress_start("rendering");
    for (size_t i = 0; i < film->frame_count; i++) {
        double tick = tick_of_frame(film, i);
        while (film->feed.now.head.tick < (uint64_t)tick)
            if (!advance(film, error)) return false;
        if (i == 0 || tick != tick_of_frame(film, i - 1) || flags->framing.orbit != 0)
            draw(film, (float)(tick - floor(tick)), (double)i / flags->output.fps);
        if (stop_is_requested() || !encoder_add(&film->encoder, film->frame, error)) return false;
        progress_update(&film->progress, (double)(i + 1) / (double)film->frame_count);
    }
    return true;
}

// A GIF is coded only once ffmpeg has all of its frames.
static bool finish(Film *film, Error *error) {
    progress_clear(&film->progress);
    Waiting waiting;
    waiting_begin(&waiting, "encoding");
    bool is_whole = encoder_finish(&film->encoder, error);
    waiting_end(&waiting);
    return is_whole;
}

static void tell_result(const Film *film) {
    const FilmFile *output = &film->flags.output;
    struct stat file = {0};
    stat(output->path, &file);
    Error line;  // which makes the name safe to print
    error_set(&line, "%s: %dx%d, %zu %s, %.0f kB", output->path, output->width, output->height,
              film->frame_count, film->frame_count == 1 ? "frame" : "frames",
              ceil((double)file.st_size / 1000));
    puts(line.message);
}

static void free_film(Film *film) {
    progress_clear(&film->progress);
    encoder_abandon(&film->encoder);
    feed_reader_close(&film->feed);
    annotations_close(&film->annotations);
    offscreen_close(&film->offscreen);
    if (film->headless.display) headless_close(&film->headless);
    picture_free(&film->picture);
    effects_destroy(film->effects);
    free(film->frame);
}

ExitStatus render_main(int argc, char **argv) {
    Film film = {0};
    ExitStatus status;
    if (!read_flags(&film.flags, argc, argv, &status)) return status;
    stop_catch_signals();
    Error error;
    bool is_made = prepare(&film, &error) && seek_to_start(&film, &error)
                   && render_frames(&film, &error) && finish(&film, &error);
    free_film(&film);
    if (is_made) {
        tell_result(&film);
        return EXIT_STATUS_OK;
    }
    if (!stop_is_requested()) return error_report(&error, film.failure);
    error_set(&error, "stopped; %s was not written", film.flags.output.path);
    return error_report(&error, EXIT_STATUS_FAILED);
}
