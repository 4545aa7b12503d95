// `topple-server replay`: steps a recording again and checks it, or plays its keyframes.

#include <inttypes.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/base/trace_file.h"
#include "common/system/disk.h"
#include "server/app/commands.h"
#include "server/host/launch.h"
#include "server/host/output/report.h"
#include "server/host/output/trace.h"
#include "server/timeline/recording/keyframe_player.h"
#include "server/timeline/recording/recording_file.h"
#include "server/timeline/recording/replayer.h"

typedef struct {
    LaunchFlags launch;
    const char *path, *trace;
    int64_t every, from;
    bool keyframes;
} ReplayFlags;

typedef struct {
    ReplayFlags flags;
    RecordingFile file;
    RecordingReader reader;
    Trace trace;
    Progress progress;
    uint64_t first_offset;  // from which progress is counted

    bool may_step;  // a world that the file has from its start
    bool began_with_keyframes;
    bool has_sought_world;  // which the replayer has yet to begin
    uint64_t stepped_from;  // a tick of the recording

    bool uses_keyframes;  // which of these two is at work
    Replayer replayer;
    KeyframePlayer player;
    Durations steps;
} Replay;

static const CliManual MANUAL = {
    .title = "step a recorded game of Topple again, and check it",
    .description = "A recording holds a game's scenes and every command, with the world's hash "
                   "each second, and needs no other file. It may come from a pipe. One of another "
                   "simulation version is played from its stored poses, with a warning. So is a "
                   "world that began before the file did.",
    .examples =
        (const CliEntry[]){
            {"topple-server replay game.topple", "Check what --record game.topple made."},
            {"topple-server replay game.topple --trace game.jsonl --every 6 --from 60",
             "Write down ten ticks a second, after the first second."},
            {0},
        },
    .failure = "A hash differs, the run was stopped, or the trace could not be written.",
    .see_also = "topple-server topple-server-sim topple-watch topple-render",
};

static bool read_flags(ReplayFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (ReplayFlags){.every = 1};
    const CliOption options[] = {
        {"RECORDING", .help = "a file from --record or the soak", .text = &flags->path,
         .required = true},
        LAUNCH_MACHINE_OPTIONS(&flags->launch),
        {"--trace", "FILE", "write the world's state there, as JSON Lines", .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = SCENE_MAX_TICK},
        {"--from", "TICK", "skip the worlds before this tick, and trace from it (default 0)",
         .integer = &flags->from, .max = 1e15},
        {"--keyframes", .help = "play the stored poses, with no physics and no check of hashes",
         .toggle = &flags->keyframes},
    };
    CliCommand command = {
        "topple-server replay",
        "Steps a recording again, checks that it gives the same bits, and prints a report in JSON.",
        options, COUNT_OF(options), &MANUAL};
    return cli_read(&command, argc, argv, status);
}

static uint64_t current_tick(const Replay *replay) {
    return replay->uses_keyframes ? replay->player.tick : replay->replayer.tick;
}

static bool has_reached_start(const Replay *replay) {
    return current_tick(replay) >= (uint64_t)replay->flags.from;
}

static ReplayResult begin_stepping(Replay *replay, Error *error) {
    replay->uses_keyframes = replay->has_sought_world = false;
    replay->stepped_from = replay->reader.world.start;
    return replayer_begin_world(&replay->replayer, error);
}

static ReplayResult advance(Replay *replay, Error *error) {
    if (replay->has_sought_world) return begin_stepping(replay, error);
    if (replay->uses_keyframes) {
        ReplayResult result = keyframe_player_next(&replay->player, error);
        if (result != REPLAY_NEW_WORLD || !replay->may_step || replay->reader.world.is_continued)
            return result;
        return begin_stepping(replay, error);
    }
    ReplayResult result = replayer_next(&replay->replayer, error);
    if (result == REPLAY_TICK) durations_add(&replay->steps, (int64_t)replay->replayer.step_time);
    return result;
}

static TraceSource trace_source(const Replay *replay) {
    return replay->uses_keyframes ? (TraceSource){.player = &replay->player}
                                  : (TraceSource){.game = &replay->replayer.game};
}

static json_t *create_report(const Replay *replay, bool has_ended) {
    const RecordingReader *reader = &replay->reader;
    json_t *report = replay->uses_keyframes ? json_object()
                                            : report_create(&replay->replayer.game, &replay->steps);
    report_add_count(report, "ticks", current_tick(replay));
    if (replay->uses_keyframes) report_add_count(report, "bodies", reader->world.body_count);
    if (replay->uses_keyframes && reader->span.has_hash && reader->span.end == current_tick(replay))
        json_object_set_new(report, "recorded_hash",
                            json_sprintf("%016" PRIx64, reader->span.hash));
    report_add_count(report, "worlds", reader->world_count);
    report_add_count(report, "simulation", reader->simulation);
    json_object_set_new(report, "complete", json_boolean(reader->is_complete));
    bool has_matched = has_ended && !replay->uses_keyframes;
    json_object_set_new(report, "verified",
                        json_boolean(has_matched && !replay->began_with_keyframes));
    if (has_matched) report_add_count(report, "verified_from", replay->stepped_from);
    return report;
}

static ExitStatus blame_file(const Replay *replay, Error *error, ExitStatus status) {
    if (!recording_file_check(&replay->file, error)) status = EXIT_STATUS_BAD_INPUT;
    error_prefix(error, "%s: ", replay->flags.path);
    return error_report(error, status);
}

/// `error` has what the playback said, if it failed.
static ExitStatus conclude(Replay *replay, ReplayResult result, Error *error) {
    if (result == REPLAY_BAD_FILE || replay->file.failure != 0)
        return blame_file(replay, error, EXIT_STATUS_BAD_INPUT);
    bool has_ended = result == REPLAY_ENDED;
    if (has_ended && !replay->reader.is_complete)
        log_warning("%s: the end is missing, as after a kill or a full disk; all up to tick "
                    "%" PRIu64 " is there",
                    replay->flags.path, current_tick(replay));
    if (has_ended && !has_reached_start(replay)) {
        error_set(error, "ends at tick %" PRIu64 "; give --from an earlier one",
                  current_tick(replay));
        return blame_file(replay, error, EXIT_STATUS_BAD_INPUT);
    }

    Error output;
    if (!trace_finish(&replay->trace, trace_source(replay), &output)
        || !report_print(create_report(replay, has_ended), &output))
        return error_report(&output, EXIT_STATUS_FAILED);
    if (has_ended) return EXIT_STATUS_OK;
    if (result != REPLAY_DIFFERS)
        error_set(error, "stopped at tick %" PRIu64, current_tick(replay));
    return blame_file(replay, error, EXIT_STATUS_FAILED);
}

/// Bytes follow what moves, as the work does, but for those of the first scene.
static void show_progress(Replay *replay) {
    uint64_t offset = replay->reader.next_offset, size = replay->file.size;
    if (replay->first_offset == 0) replay->first_offset = offset;
    if (size <= replay->first_offset) return;
    progress_update(&replay->progress, (double)(offset - replay->first_offset)
                                           / (double)(size - replay->first_offset));
}

static ExitStatus play(Replay *replay) {
    Error error;
    ReplayResult result;
    bool is_traced = true;
    replay->progress = progress_start_beside("replaying", replay->flags.trace);
    do {
        result = advance(replay, &error);
        if (result == REPLAY_REWINDING) continue;
        if (result != REPLAY_NEW_WORLD && result != REPLAY_TICK && result != REPLAY_REWOUND) break;
        if (has_reached_start(replay))
            is_traced = trace_tick(&replay->trace, trace_source(replay), &error);
        show_progress(replay);
    } while (is_traced && !stop_is_requested());
    progress_clear(&replay->progress);
    return is_traced ? conclude(replay, result, &error) : error_report(&error, EXIT_STATUS_FAILED);
}

/// A pipe cannot be sought in, so all of it is played.
static bool find_start(Replay *replay, Error *error) {
    RecordingReader *reader = &replay->reader;
    uint64_t from = replay->file.size > 0 ? (uint64_t)replay->flags.from : 0;
    replay->may_step = !replay->flags.keyframes && reader->simulation == SIMULATION_VERSION;
    replay->uses_keyframes = !replay->may_step || reader->begins_mid_world;
    if (from > 0 && replay->may_step) {
        if (!recording_seek_world(reader, from, error)) return false;
        replay->uses_keyframes = reader->world.is_continued;
        replay->has_sought_world = !replay->uses_keyframes;
    } else if (from > 0 && !recording_seek_keyframe(reader, from, error)) {
        return false;
    }
    replay->began_with_keyframes = replay->uses_keyframes;
    if (replay->may_step && replay->uses_keyframes)
        log_warning("%s: begins in the middle of a world, so its keyframes are played and no hash "
                    "is checked until the next new world",
                    replay->flags.path);
    return true;
}

static bool open_recording(Replay *replay, Error *error) {
    const ReplayFlags *flags = &replay->flags;
    RecordingReader *reader = &replay->reader;
    if (disk_is_same_file(flags->path, flags->trace))
        return error_fail(error, "the trace would overwrite this recording; name another file");
    if (!recording_file_open(&replay->file, flags->path, error)
        || !recording_open(reader, recording_file_source(&replay->file), error))
        return false;

    if (reader->simulation != SIMULATION_VERSION)
        log_warning("%s: is of simulation version %" PRIu64 ", and this is %d, so its keyframes "
                    "are played and no hash is checked; Topple %s can step it again",
                    flags->path, reader->simulation, SIMULATION_VERSION, reader->release);
    return find_start(replay, error);
}

static ExitStatus run(Replay *replay) {
    const ReplayFlags *flags = &replay->flags;
    Error error;
    GameOptions options;
    if (!launch_options(&options, &flags->launch, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    if (!open_recording(replay, &error)) return blame_file(replay, &error, EXIT_STATUS_BAD_INPUT);
    if (!trace_file_check_not_csv(flags->trace, &error)
        || !trace_open(&replay->trace, flags->trace, (uint64_t)flags->every, false, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);

    replay->replayer = replayer_start(&replay->reader, options);
    replay->player = keyframe_player_start(&replay->reader);
    stop_catch_signals();
    return play(replay);
}

ExitStatus replay_main(int argc, char **argv) {
    Replay replay = {0};
    ExitStatus status;
    if (!read_flags(&replay.flags, argc, argv, &status)) return status;
    status = run(&replay);
    trace_abandon(&replay.trace);
    keyframe_player_free(&replay.player);
    replayer_free(&replay.replayer);
    recording_close(&replay.reader);
    recording_file_close(&replay.file);
    return status;
}
