// What is behind the menu while there is no game: a ruined tower, which the camera circles.
#pragma once

#include "client/render/effects/effects.h"
#include "common/base/array.h"

typedef ARRAY(ViewBody) Backdrop;

/// The caller frees it with array_free.
Backdrop backdrop_build(void);

/// Sets the camera of the picture, and fills it.
void backdrop_compose(const Backdrop *backdrop, double seconds, Effects *effects, Picture *picture);
