// Writes one new file in the album, on a thread of its own, from frames that it is handed one at a
// time. Only darkroom_end waits.
#pragma once

#include <stdint.h>

#include "client/film/footage.h"
#include "common/base/error.h"

typedef struct Darkroom Darkroom;

/// It chooses the footage's path itself. The caller owns the result.
Darkroom *darkroom_begin(const Footage *footage, size_t frame_count);

/// Room for the next frame; NULL while it is busy, and when it wants no more.
uint8_t *darkroom_tray(Darkroom *darkroom);

/// The tray has been filled, with what lasts for so many frames.
void darkroom_hand_over(Darkroom *darkroom, size_t frames);

bool darkroom_is_done(const Darkroom *darkroom);

/// Frees it, and gives a line for the player. One that is not done gives up, and leaves no file.
void darkroom_end(Darkroom *darkroom, Error *line);
