// Plays clips on an OpenAL device. There is one mixer at a time, as its context is the current one.
#pragma once

#include <AL/alc.h>

#include "client/audio/clips.h"

enum { MAX_VOICES = 32 };

typedef struct Mixer Mixer;

/// Synthesises every clip. `format` is a list of context attributes that ends in 0, or NULL. The
/// device stays the caller's. Returns NULL on failure.
Mixer *mixer_create(ALCdevice *device, const ALCint *format);

/// Accepts NULL.
void mixer_destroy(Mixer *mixer);

/// Once a frame. `volume` is from 0 to 1.
void mixer_listen(Mixer *mixer, Pose listener, float volume);

/// With every voice taken, the quietest gives way, which may be the new one: that returns false.
bool mixer_play(Mixer *mixer, const SoundEvent *event);
