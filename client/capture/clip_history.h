// Copies of the pictures of the last CLIP_SECONDS, within CLIP_MAX_BYTES. It is free of OpenGL.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/time.h"

enum {
    CLIP_SECONDS = 5,
    CLIP_FPS = 15,
    CLIP_FRAMES = CLIP_SECONDS * CLIP_FPS,
    CLIP_MAX_SIDE = 640,        // pixels
    CLIP_MAX_BYTES = 48 << 20,  // of pictures; a world that needs more has a shorter clip
};

typedef struct {
    Picture picture;  // its lists lie in `block`
    int64_t frame;    // the time, in frames of a clip
    char *block;
    size_t size;
} KeptPicture;

/// All zeroes is none.
typedef struct {
    KeptPicture ring[CLIP_FRAMES];
    size_t first, count, bytes;
} ClipHistory;

/// Does nothing if it has one for this frame of a clip.
void clip_history_offer(ClipHistory *history, const Picture *picture, Nanoseconds now);

/// How long a clip they make, in frames.
size_t clip_history_frame_count(const ClipHistory *history);

/// What was on the screen at a frame of that clip. A slow client's pictures each last for several.
const Picture *clip_history_picture(const ClipHistory *history, size_t frame);

void clip_history_free(ClipHistory *history);
