// The game's sound. No call fails, and no frame waits for the audio device: until one is open, and
// where there is none, nothing is heard. One thread at a time may use a Sound.
#pragma once

#include "client/audio/cues.h"
#include "client/session/view.h"
#include "common/protocol/impact.h"

typedef struct Sound Sound;

/// Returns at once, and opens the default device on a thread, which tries again every 2 s while
/// there is none or after it is unplugged. This sets variables of the environment, so call it
/// before any other thread starts.
Sound *sound_open(void);

/// Waits up to 2 s for a device that is still opening. Accepts NULL.
void sound_close(Sound *sound);

/// From 0 to 1; at first it is 1. Cheap enough for every frame.
void sound_set_volume(Sound *sound, float volume);

/// Call it once a frame, before that frame's impacts. It moves the listener, and plays the firing
/// of each shot that is new in `view`, the player's own included. `view` is NULL outside a world.
void sound_update(Sound *sound, Pose listener, const View *view);

void sound_play_impact(Sound *sound, const Impact *impact);
void sound_play_cue(Sound *sound, Cue cue);
