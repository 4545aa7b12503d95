// Where a player's name belongs on the screen.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"

typedef struct {
    float x, y;      // the middle of the tag's lower edge, in pixels from the TOP left
    float distance;  // m
} TagPlace;

/// Returns false for a player who is out of the picture.
bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag);
