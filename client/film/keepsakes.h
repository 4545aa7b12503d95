// Copies of the pictures of the last CLIP_SECONDS, within CLIP_MAX_BYTES. It is free of OpenGL.
#pragma once

#include "client/film/camcorder.h"

enum { CLIP_FRAMES = CLIP_SECONDS * CLIP_FPS };

typedef struct {
    Picture picture;  // its lists lie in `block`
    int64_t frame;    // the time, in frames of a clip
    char *block;
    size_t size;
} Keepsake;

/// All zeroes is none.
typedef struct {
    Keepsake ring[CLIP_FRAMES];
    size_t first, count, bytes;
} Keepsakes;

/// Does nothing if it has one for this frame of a clip.
void keepsakes_offer(Keepsakes *keepsakes, const Picture *picture, Nanoseconds now);

/// How long a clip they make, in frames.
size_t keepsakes_frame_count(const Keepsakes *keepsakes);

/// What was on the screen at a frame of that clip. A slow client's pictures each last for several.
const Picture *keepsakes_picture(const Keepsakes *keepsakes, size_t frame);

void keepsakes_free(Keepsakes *keepsakes);
