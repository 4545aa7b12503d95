// Turns what a player knows of the world into a picture: bodies, joints, shots and their trails,
// sparks, dust and blasts, the other players, and the arc of the next shot. It is free of OpenGL
// and I/O. Its clock is the view's tick, so effects look the same at any frame rate. That runs on
// while the lab has paused the world, so the dust clears from what is being studied.
#pragma once

#include "client/render/picture.h"
#include "client/session/aim/aim.h"
#include "client/session/view.h"
#include "common/protocol/impact.h"

typedef struct Effects Effects;

/// The caller owns the result.
Effects *effects_create(void);

/// Accepts NULL.
void effects_destroy(Effects *effects);

/// Forgets all trails and impacts, as a new world needs.
void effects_reset(Effects *effects);

/// The player's own shots are drawn leaving from beside the eye, unless this is set. Readings need
/// them where they truly are. effects_reset clears it.
void effects_set_exact(Effects *effects, bool is_exact);

/// It shows from its own tick on.
void effects_add_impact(Effects *effects, const Impact *impact);

/// Replaces the picture's lists. First set its size, camera, field of view, ground and gravity.
void effects_compose(Effects *effects, const View *view, Aim aim, Picture *picture);

/// Where a player's name belongs on the screen.
typedef struct {
    float x, y;      // the middle of the tag's lower edge, in pixels from the TOP left
    float distance;  // m
} TagPlace;

/// Returns false for a player who is out of the picture.
bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag);
