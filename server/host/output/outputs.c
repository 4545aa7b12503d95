#include "server/host/output/outputs.h"

#include "common/system/disk.h"
#include "server/timeline/recording/recording_folder.h"

static bool check_apart(const char *path, const char *other, Error *error) {
    if (!disk_is_same_file(path, other)) return true;
    return error_fail(error, "%s: --trace, --record and --ban-file each need a file of their own",
                      path);
}

static bool check_is_not_saved_game(const char *path, const char *saved_game, Error *error) {
    return !disk_is_same_file(path, saved_game)
           || error_fail(error, "%s: the state folder needs that name; choose another", path);
}

bool outputs_open_recording(Outputs *outputs, const HostFlags *flags, Error *error) {
    if (!flags->record) return true;
    outputs->recorder =
        recording_folder_is_meant(flags->record)
            ? recorder_open_folder(flags->record, flags->record_limit, RECORDER_PERIOD, error)
            : recorder_open(flags->record, RECORDER_LIVE, error);
    outputs->recording = RECORDING_ON;
    return outputs->recorder && check_apart(flags->record, flags->ban_file, error);
}

bool outputs_open_trace(Outputs *outputs, const HostFlags *flags, const char *bans,
                        const char *saved_game, Error *error) {
    return check_apart(flags->trace, flags->record, error) && check_apart(flags->trace, bans, error)
           && trace_open(&outputs->trace, flags->trace, (uint64_t)flags->every, true, error)
           && check_is_not_saved_game(flags->record, saved_game, error)
           && check_is_not_saved_game(flags->trace, saved_game, error);
}

void outputs_record(Outputs *outputs, Game *game, const GameCommands *commands) {
    Error error;
    if (recorder_tick(outputs->recorder, game, commands, &error)) return;
    outputs->recording = RECORDING_FAILED;
    failures_add(outputs->failures, &error);
}

void outputs_trace(Outputs *outputs, const Game *game) {
    Error error;
    if (trace_tick(&outputs->trace, (TraceSource){.game = game}, &error)) return;
    error_set(&error, "%s; the game goes on without it", error.message);
    failures_add(outputs->failures, &error);
}

void outputs_close(Outputs *outputs, const Game *game) {
    Error error;
    if (!recorder_close(outputs->recorder, &error)) failures_add(outputs->failures, &error);
    outputs->recorder = NULL;
    if (!trace_finish(&outputs->trace, (TraceSource){.game = game}, &error))
        failures_add(outputs->failures, &error);
}
