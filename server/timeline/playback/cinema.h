// Plays a recording on a timeline that runs over all of its worlds: pause, step, slow motion and
// seek. It steps the game again while that gives the recorded bits, and otherwise shows the
// keyframes. It does no I/O but through its source. docs/pictures.md is the manual.
#pragma once

#include "server/game/tick_result.h"
#include "server/timeline/recording/reader.h"

#define CINEMA_SNAPSHOT_BYTES ((size_t)256 << 20)
#define CINEMA_SEEK_TIME 10000000  // ns of each tick, by the game's clock if it has one

typedef struct {
    GameOptions game;       // the recording overrides those that change the bits
    size_t snapshot_bytes;  // 0 for CINEMA_SNAPSHOT_BYTES
} CinemaOptions;

typedef struct Cinema Cinema;

/// Reads through the source, which it borrows and must be able to seek in, and makes the first
/// world. It begins by playing. Returns NULL for a bad file, or one with a world of more than
/// MAX_BODIES bodies; the error does not name the file. The caller owns the result.
Cinema *cinema_open(RecordingSource source, CinemaOptions options, Error *error);

/// Accepts NULL.
void cinema_close(Cinema *cinema);

/// Takes a request about time, or LAB_RESTART, which plays from the beginning. So does LAB_PLAY at
/// the end. It refuses any other, with a sentence for the player.
bool cinema_ask(Cinema *cinema, const LabRequest *request, Error *refusal);

/// Call it once for each tick of the host's clock. When `is_new_world` comes back true, the
/// showing's game is another world's, and must be sent afresh. It pauses at the end.
TickResult cinema_tick(Cinema *cinema, bool *is_new_world);

/// These two are valid until the next cinema_tick. Nobody else may step the game.
Game *cinema_game(Cinema *cinema);
const char *cinema_scene_name(const Cinema *cinema);

LabTime cinema_time(const Cinema *cinema);

/// All but `is_open_to_all`, which is the host's to say.
LabStatus cinema_status(const Cinema *cinema);

/// Gives, once each, what the audience should know: that the file was cut short, that keyframes
/// are shown, or why it cannot go on.
bool cinema_take_notice(Cinema *cinema, Error *notice);

/// Whether it came to something that cannot be played. The timeline then ends before that.
bool cinema_has_failed(const Cinema *cinema);
