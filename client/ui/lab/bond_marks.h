// Puts the server's readings of bonds into a picture: each is outlined by its share of its
// strength, and the stones between them are tinted by their compression, which shows the load's
// path.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"
#include "common/protocol/readings.h"

#define COLOUR_CRACK ((Colour){255, 40, 230, 255})

/// Of all that the client has been told.
typedef struct {
    uint32_t count, cracked_count;
    float worst_share;
    float pressure;  // Pa: 1, 2 or 5 times a power of ten, and more than on nearly every body
} BondScale;

BondScale bond_marks_scale(const BondedBodies *bonded);

/// From white at 0 to dark blue at the whole of the scale's pressure.
Colour bond_pressure_colour(float share);

/// A bond shows where it meets the surface. One that is cracked, or past half of its strength, also
/// shows faintly through whatever hides it.
void bond_marks_draw(const BondedBodies *bonded, const View *view, Picture *picture);
