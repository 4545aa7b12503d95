// How bodies, shots and players look. Set the picture's camera before adding any.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"
#include "common/protocol/limits.h"

/// `id` picks a shade, so that neighbours of one colour can be told apart. A shape with data
/// needs picture_add_bodies.
void picture_add_body(Picture *picture, uint32_t id, Pose pose, const ShapeDesc *desc);

/// Of all the compounds of a picture. Any number of bodies may share the largest.
enum { MAX_DRAWN_PARTS = MAX_SHAPE_PARTS };

/// To a picture that has no bodies yet. Of a shape with data, it adds as much as has come.
void picture_add_bodies(Picture *picture, const View *view);

void picture_add_shot(Picture *picture, ShotType type, Vec3 position, float radius);

/// A small flying machine that faces where its player's camera does. `id` picks its colours.
void picture_add_player(Picture *picture, uint32_t id, Pose camera);

Colour shot_colour(ShotType type);
Colour player_colour(uint32_t id);
