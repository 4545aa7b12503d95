// Where a player first looks from.
#pragma once

#include "server/scene/body.h"

/// Reads a scene's "camera". Errors begin with the rest of their place, as in fields.h.
bool start_view_read(const Json *object, Pose *view, Error *error);

/// A view from the +Z side, and a little above, of the bodies that can move.
Pose start_view_around(const SceneBodies *bodies);
