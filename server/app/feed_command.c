#include "server/app/feed_command.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "server/app/auto_fire.h"
#include "server/app/feed_writer.h"
#include "server/host/launch.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"
#include "server/timeline/playback/playback.h"
#include "server/timeline/recording/recording_file.h"

typedef struct {
    LaunchFlags launch;
    int64_t from;
    AutoFire auto_fire;
    FeedWriter writer;
} Feed;

static bool read_flags(Feed *feed, int argc, char **argv, ExitStatus *status) {
    const CliOption options[] = {
        {"SCENE_OR_RECORDING", .help = "what to play", .text = &feed->launch.scene,
         .required = true},
        {"--from", "TICK", "the first to write", .integer = &feed->from, .max = SCENE_MAX_TICK},
        {"--shoot", "N", "shots a second to fire at a scene",
         .number = &feed->auto_fire.shots_per_second, .max = TICKS_PER_SECOND},
    };
    CliCommand command = {"topple-server feed",
                          "For topple render alone: writes each tick's poses to standard output.",
                          options, COUNT_OF(options), NULL};
    return cli_read(&command, argc, argv, status);
}

static bool is_recording(const char *name) {
    return !built_in_scene_find(name) && recording_file_is_one(name);
}

// ---- A scene ----

static void feed_game(Feed *feed, Game *game) {
    for (bool is_read = feed_write_start(&feed->writer, FEED_ENDLESS); is_read;) {
        TickResult tick_result = tick_result_of(game);
        if (game->tick >= (uint64_t)feed->from)
            is_read = feed_write_tick(&feed->writer, &tick_result, false);
        else if (game->tick % TICKS_PER_SECOND == 0)
            is_read = feed_write_progress(&feed->writer, game->tick);
        GameCommand shot;
        if (auto_fire_next(&feed->auto_fire, game, &shot)) game_apply(game, &shot);
        game_step(game, NULL);
    }
}

static bool feed_scene(Feed *feed, Error *error) {
    Game game;
    SceneText scene;
    if (!scene_file_read(&scene, feed->launch.scene, error)) return false;
    bool is_made = launch_game_from(&game, &scene, &feed->launch, error);
    scene_text_free(&scene);
    if (!is_made) return false;
    feed_game(feed, &game);
    game_destroy(&game);
    return true;
}

// ---- A recording ----

static bool pass_on_notices(Feed *feed, Playback *playback, Error *error) {
    char *notice = feed->writer.notice;
    while (playback_take_notice(playback, error)) {
        size_t length = strlen(notice);
        snprintf(notice + length, sizeof feed->writer.notice - length, "%s%.190s",
                 length > 0 ? "; and " : "", error->message);
    }
    return !playback_has_failed(playback);
}

// Each tick is sought, so that it is whole however often the timeline must advance for that.
static bool feed_playback(Feed *feed, Playback *playback, Error *error) {
    Timeline *timeline = playback_timeline(playback);
    uint64_t last = timeline_status(timeline).time.last;
    uint64_t first = (uint64_t)feed->from < last ? (uint64_t)feed->from : last;
    bool is_read = feed_write_start(&feed->writer, last);
    for (uint64_t tick = first; tick <= last && is_read; tick++) {
        timeline_request(timeline, &(LabAction){.request = {LAB_SEEK, .tick = tick}}, error);
        TickResult tick_result;
        bool is_new_world = false, has_jumped = false, is_seeking = true;
        while (is_seeking && is_read) {
            TimelineTick advanced = timeline_advance(timeline, (Audience){0}, NULL);
            tick_result = advanced.result;
            if (!pass_on_notices(feed, playback, error)) return false;
            is_seeking = timeline_status(timeline).lab.is_seeking;
            is_new_world |= advanced.is_new_world;
            has_jumped |= is_seeking;
            if (is_seeking && tick == first && tick_result.time.tick < first)
                is_read = feed_write_progress(&feed->writer, tick_result.time.tick);
        }
        if (has_jumped) tick_result.change = TICK_JUMPED;
        tick_result.speed = 1;
        is_read = is_read && feed_write_tick(&feed->writer, &tick_result, is_new_world);
    }
    return true;
}

static bool feed_recording(Feed *feed, Error *error) {
    const char *path = feed->launch.scene;
    if (feed->auto_fire.shots_per_second > 0)
        return error_fail(error, "%s: is a recording, which cannot be shot at; leave out --shoot",
                          path);
    PlaybackOptions options = {.snapshot_bytes = 1};  // it never goes back
    RecordingFile file = {0};
    Playback *playback = NULL;
    if (launch_options(&options.game, &feed->launch, error)
        && recording_file_open(&file, path, error))
        playback = playback_open(recording_file_source(&file), options, error);
    bool is_fed = playback && feed_playback(feed, playback, error);
    is_fed = recording_file_check(&file, error) && is_fed;
    if (!is_fed) error_prefix(error, "%s: ", path);
    playback_close(playback);
    recording_file_close(&file);
    return is_fed;
}

ExitStatus feed_main(int argc, char **argv) {
    Feed feed = {.writer.file = stdout};
    ExitStatus status;
    if (!read_flags(&feed, argc, argv, &status)) return status;
    signal(SIGPIPE, SIG_IGN);
    Error error;
    bool is_fed = false;
    if (isatty(STDOUT_FILENO))
        error_set(&error, "a feed is not text; use topple render");
    else
        is_fed = (is_recording(feed.launch.scene) ? feed_recording : feed_scene)(&feed, &error);
    feed_writer_free(&feed.writer);
    return is_fed ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_BAD_INPUT);
}
