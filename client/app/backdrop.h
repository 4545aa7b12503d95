// What is behind the menu while there is no game: a ruined tower, which the camera circles.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"

typedef ARRAY(ViewBody) Backdrop;

/// The caller frees it with array_free.
Backdrop backdrop_build(void);

Pose backdrop_camera(double seconds);
