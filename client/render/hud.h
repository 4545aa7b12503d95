// What is drawn over the world: the crosshair, and the bar of shots.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/shots.h"

typedef struct {
    ShotType chosen;
    bool is_aiming;  // the mouse turns the camera, and a click fires
} Hud;

/// Set the picture's size first: the HUD grows with it.
void picture_add_hud(Picture *picture, Hud hud);
