// Adds the small things of effects to a picture, within limits that keep a frame quick.
#pragma once

#include "client/render/picture.h"
#include "client/session/aim/terrain.h"

enum { MAX_PUFFS = 3072, MAX_LINES = 4096 };

/// How many times over puffs may cover the picture. Without a GPU, each time takes milliseconds.
#define MAX_PUFF_COVER 1.5f

typedef struct {
    Picture *picture;
    ViewTerrain *terrain;
    Vec3 right, up, ahead;  // the camera's axes
    float lens_x, lens_y;   // the tangents of half the field of view
    float pixel;            // one of a picture 720 high, in this picture's pixels
    float cover;            // what is left of MAX_PUFF_COVER
} Particles;

Particles particles_begin(Picture *picture, ViewTerrain *terrain);

/// False for a ball that is surely out of the picture.
bool particles_can_see(const Particles *particles, Vec3 centre, float radius);

/// A puff fades as it nears the eye. Past the limits, these add nothing.
void particles_add_puff(Particles *particles, Puff puff);

/// `least_width` is in pixels of a picture 720 high.
void particles_add_line(Particles *particles, WorldLine line);
