// Where a player's name belongs on the screen.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"

typedef struct {
    float x, y;      // the middle of the tag's lower edge, in pixels from the TOP left
    float distance;  // m
    float opacity;   // from 0 to 1: it fades for one who is very near or far
    Colour colour;   // of their avatar
} TagPlace;

/// Returns false for a player who is out of the picture, or too near or far to be named.
bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag);
