#include "client/capture/render_command.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "client/capture/encoder.h"
#include "client/capture/feed_reader.h"
#include "client/capture/ffmpeg.h"
#include "client/capture/headless.h"
#include "client/capture/offscreen.h"
#include "client/capture/render_flags.h"
#include "client/render/effects/effects.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"

/// Played before the first frame, so that it has the trails and dust of what went before.
enum { LEAD_IN_TICKS = 3 * TICKS_PER_SECOND };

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
    Headless headless;
    Offscreen offscreen;
    uint8_t *frame;
    Encoder encoder;
} Film;

static bool feed_failed(Film *film) {
    film->failure = film->feed.failure;
    return false;
}

static bool open_feed(Film *film, Error *error) {
    // To a thousandth, so that a time which was typed for a whole tick falls on it.
    film->first_tick = round(film->flags.from * TICKS_PER_SECOND * 1000) / 1000;
    FeedOptions options = {film->flags.source, (uint64_t)fmax(film->first_tick - LEAD_IN_TICKS, 0),
                           film->flags.shots_per_second};
    return feed_reader_open(&film->feed, &options, error) || feed_failed(film);
}

static bool count_frames(Film *film, Error *error) {
    const RenderFlags *flags = &film->flags;
    const FilmFile *output = &flags->output;
    double seconds = flags->seconds > 0 ? flags->seconds : SCENE_FILM_SECONDS;
    if (film->feed.last_tick != FEED_ENDLESS) {
        double left = ((double)film->feed.last_tick - film->first_tick) / TICKS_PER_SECOND;
        if (left < 0)
            return error_fail(error, "%s: ends at %.2f s; give --from an earlier time",
                              flags->source, floor(100 * (flags->from + left)) / 100);
        if (flags->seconds > left && output->format != FORMAT_PNG)
            log_warning("%s: has only %.2f s from there", flags->source, left);
        if (flags->seconds == 0 || flags->seconds > left) seconds = left;
    }
    double frames = fmax(round(seconds * flags->slowness * output->fps), 1);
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

static bool load(Film *film, Error *error) {
    Waiting waiting;
    waiting_begin(&waiting, "loading");
    bool is_open = open_feed(film, error);
    waiting_end(&waiting);
    return is_open;
}

// All that can be wrong with what was typed comes before the first frame is drawn.
static bool prepare(Film *film, Error *error) {
    const FilmFile *output = &film->flags.output;
    char ffmpeg[PATH_MAX];
    film->failure = EXIT_STATUS_FAILED;
    if (output->format != FORMAT_PNG && !ffmpeg_find(ffmpeg, error)) return false;
    film->failure = EXIT_STATUS_BAD_INPUT;
    if (!check_output_is_not_source(&film->flags, error)
        || !encoder_open(&film->encoder, output, NULL, error) || !load(film, error)
        || !count_frames(film, error))
        return false;

    film->failure = EXIT_STATUS_FAILED;
    film->effects = effects_create();
    film->frame = memory_allocate(film_file_frame_bytes(output), 1);
    film->picture = (Picture){.width = output->width,
                              .height = output->height,
                              .field_of_view = (float)film->flags.field_of_view * PI / 180};
    return headless_open(&film->headless, error)
           && offscreen_open(&film->offscreen, film->flags.quality, output->width, output->height,
                             error);
}

static void compose(Film *film, float fraction, double seconds) {
    View view = feed_reader_view(&film->feed, fraction);
    film->picture.camera = framing_camera(&film->framing, seconds);
    effects_compose(film->effects, &view, (Aim){0}, &film->picture);
}

static bool advance(Film *film, Error *error) {
    if (!feed_reader_advance(&film->feed, error)) return feed_failed(film);
    const FeedFrame *now = &film->feed.now;
    if (now->head.notice[0]) {
        progress_clear(&film->progress);
        log_warning("%s: %s", film->flags.source, now->head.notice);
    }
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
        double ticks = (double)i * TICKS_PER_SECOND / (flags->output.fps * flags->slowness);
        double tick = fmin(film->first_tick + ticks, (double)film->feed.last_tick);
        while (film->feed.now.head.tick < (uint64_t)tick)
            if (!advance(film, error)) return false;
        compose(film, (float)(tick - floor(tick)), (double)i / flags->output.fps);
        offscreen_draw(&film->offscreen, &film->picture, film->frame);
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
    offscreen_close(&film->offscreen);
    if (film->headless.display) headless_close(&film->headless);
    picture_free(&film->picture);
    effects_destroy(film->effects);
    free(film->frame);
}

ExitStatus render_main(int argc, char **argv) {
    Film film = {0};
    ExitStatus status;
    if (!render_flags_read(&film.flags, argc, argv, &status)) return status;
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
