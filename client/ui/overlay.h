// Draws a canvas over the world with OpenGL 3.3, in one call.
#pragma once

#include "client/ui/canvas.h"
#include "common/base/error.h"

typedef struct Overlay Overlay;

/// Needs a current context, loaded by glad. Returns NULL when the driver rejects a shader.
Overlay *overlay_create(Error *error);

/// Accepts NULL.
void overlay_destroy(Overlay *overlay);

/// Draws into the bound framebuffer. Of OpenGL's state, it changes only the viewport, the program,
/// the vertex array, the array buffer and texture unit 7.
void overlay_draw(Overlay *overlay, const Canvas *canvas);
