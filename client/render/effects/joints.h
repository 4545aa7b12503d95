// How joints look: ropes that sag, rods, coils, pins and rails, and the ends of one that has
// broken.
#pragma once

#include "client/render/effects/particles.h"
#include "client/session/view.h"

/// Of the struts that curves take in a picture, beyond one each. With more curves they are coarser.
enum { MAX_CURVE_STRUTS = 8192 };

/// Adds those that can be seen to the picture's struts.
void joints_draw(const View *view, const Particles *particles);
