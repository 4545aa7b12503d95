// Records games into a file, which `topple-server replay` checks. docs/recordings.md has the
// format.
//
//     Recorder *recorder = recorder_open(path, RECORDER_LIVE, &error);
//     recorder_begin_world(recorder, &scene, &game);
//     for (...) {
//         game_step(&game, &commands);
//         if (!recorder_tick(recorder, &game, &commands, &error)) warn(error);
//     }
//     recorder_end_world(recorder, &game);  // another world may begin after this
//     if (!recorder_close(recorder, &error)) warn(error);
//
// A NULL recorder is one that is off: every call on it does nothing and succeeds.
#pragma once

#include "common/protocol/time.h"
#include "server/timeline/timeline.h"

#define RECORDER_PERIOD (3600 * SECOND)

typedef struct Recorder Recorder;

typedef enum {
    RECORDER_LIVE,      // never waits for the disk, and stops if that falls too far behind
    RECORDER_BLOCKING,  // waits for the disk: for a game on simulated time
} RecorderMode;

/// Makes a new file, and refuses one that exists. A failure gives NULL, and is bad input.
Recorder *recorder_open(const char *path, RecorderMode mode, Error *error);

/// A live recorder that makes the folder if need be, and begins a new file there after each
/// `period`. With a `limit` in bytes other than 0, it deletes the folder's oldest recordings to
/// stay within that.
Recorder *recorder_open_folder(const char *path, uint64_t limit, Nanoseconds period, Error *error);

/// `game` was just made from `scene`, and has not stepped. The recorder keeps neither.
void recorder_begin_world(Recorder *recorder, const SceneText *scene, Game *game);

/// Call after each game_step, with the commands that it was given, which may be NULL. It returns
/// false once, when the recording has had to stop; later calls do nothing. What was written until
/// then still replays.
bool recorder_tick(Recorder *recorder, Game *game, const GameCommands *commands, Error *error);

/// They call whichever recorder is at `*recorder` by then.
RewindHooks recorder_rewind_hooks(Recorder **recorder);

/// Writes the last poses and hash of a world. Call it before the game is destroyed.
void recorder_end_world(Recorder *recorder, Game *game);

/// Finishes the file, syncs it and frees the recorder. A live one waits 0.7 s at most, and logs a
/// warning if only the sync is left by then. It returns false for a failure that recorder_tick has
/// not reported.
bool recorder_close(Recorder *recorder, Error *error);
