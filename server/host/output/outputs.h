// The recording and the trace of a hosted game. A failure of either is logged, and the game goes
// on.
#pragma once

#include "server/host/failures.h"
#include "server/host/host_flags.h"
#include "server/host/monitor/stats.h"
#include "server/host/output/trace.h"
#include "server/timeline/recording/recorder.h"

/// All zeroes but for the first field writes nothing.
typedef struct {
    Failures *failures;
    Recorder *recorder;
    RecordingState recording;
    Trace trace;
} Outputs;

/// A failure of these two is bad input. Open the trace last of all files, since that empties it. It
/// and the recording may be neither of the two paths, which may be NULL.
bool outputs_open_recording(Outputs *outputs, const HostFlags *flags, Error *error);
bool outputs_open_trace(Outputs *outputs, const HostFlags *flags, const char *bans,
                        const char *saved_game, Error *error);

/// Call it after each new step, with the commands that it was given.
void outputs_record(Outputs *outputs, Game *game, const GameCommands *commands);

/// Call it with each new world, and after each step. It writes a line if one is due.
void outputs_trace(Outputs *outputs, const Game *game);

/// Finishes both files, after recorder_end_world.
void outputs_close(Outputs *outputs, const Game *game);
