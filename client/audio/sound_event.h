// What each thing that happens sounds like.
#pragma once

#include "client/audio/clips.h"
#include "client/session/view.h"

typedef struct {
    Clip clip;
    float gain;     // up to 1, from near by
    float pitch;    // a multiple of the clip's
    float scatter;  // the fraction by which the pitch may differ from one time to the next
    float reach;    // m within which it has its full gain; 0 for a sound with no place
    Vec3 position;
} SoundEvent;

SoundEvent sound_event_of_firing(const ViewShot *shot);

/// Louder and deeper with the impulse.
SoundEvent sound_event_of_impact(const Impact *impact);

SoundEvent sound_event_of_cue(Cue cue);
