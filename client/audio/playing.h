// What each thing that happens sounds like.
#pragma once

#include "client/audio/clips.h"

typedef struct {
    Clip clip;
    float gain;     // up to 1, from near by
    float pitch;    // a multiple of the clip's
    float scatter;  // the fraction by which the pitch may differ from one time to the next
    float reach;    // m within which it has its full gain; 0 for a sound with no place
    Vec3 position;
} Playing;

Playing playing_of_firing(const ViewShot *shot);

/// Louder and deeper with the impulse.
Playing playing_of_impact(const Impact *impact);

Playing playing_of_cue(Cue cue);
