// Where the camera of a film is.
#pragma once

#include "client/session/view.h"

/// What is not given comes from the scene's own view.
typedef struct {
    bool has_position, has_target;
    Vec3 position, target;
    double orbit;  // degrees a second around the target, anticlockwise from above
} Framing;

/// Fills in what was not given. The target is then on the scene's line of sight, where that passes
/// the middle of the bodies that can move.
Framing framing_complete(Framing wanted, Pose start_view, const View *view);

/// With a level horizon. `framing` is complete.
Pose framing_camera(const Framing *framing, double seconds);
