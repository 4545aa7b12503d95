// The timeline of a recording, over all of its worlds. It takes requests about time, and
// LAB_RESTART, and pauses at the end. seeker.c is where it finds a tick.
#pragma once

#include "server/timeline/recording/reader.h"
#include "server/timeline/timeline.h"

typedef struct {
    GameOptions game;         // the recording overrides those that change the bits
    size_t checkpoint_bytes;  // 0 for CHECKPOINT_BUDGET_BYTES
    bool waits_for_player;    // paused at its start, until one joins or it takes a request
} PlaybackOptions;

typedef struct Playback Playback;

/// Reads through the source, which it borrows and must be able to seek in, and makes the first
/// world. Returns NULL for a bad file, or one with a world of more than MAX_BODIES bodies; the
/// error does not name the file. The caller owns the result.
Playback *playback_open(RecordingSource source, PlaybackOptions options, Error *error);

/// Accepts NULL.
void playback_close(Playback *playback);

Timeline *playback_timeline(Playback *playback);

/// Gives, once each, what the viewers should know: that the file was cut short, that keyframes are
/// shown, or why it cannot go on. It keeps them while it waits for a player.
bool playback_take_notice(Playback *playback, Error *notice);

/// Whether it came to something that cannot be played. The timeline then ends before that.
bool playback_has_failed(const Playback *playback);
