// How bodies, shots and players look. Set the picture's camera before adding any.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/shots.h"
#include "common/protocol/world.h"

/// `id` picks a shade, so that neighbours of one colour can be told apart.
void picture_add_body(Picture *picture, uint32_t id, Pose pose, const ShapeDesc *desc);

void picture_add_shot(Picture *picture, ShotType type, Vec3 position);

/// The same, but of no more than `largest` metres in radius.
void picture_add_small_shot(Picture *picture, ShotType type, Vec3 position, float largest);

/// A small flying machine that faces where its player's camera does. `id` picks its colours.
void picture_add_player(Picture *picture, uint32_t id, Pose camera);

Colour shot_colour(ShotType type);
Colour player_colour(uint32_t id);
