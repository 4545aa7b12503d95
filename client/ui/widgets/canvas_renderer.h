// Draws a canvas over the world with OpenGL 3.3, in one call.
#pragma once

#include "client/ui/widgets/canvas.h"
#include "common/base/error.h"

typedef struct CanvasRenderer CanvasRenderer;

/// Needs a current context, loaded by glad. Returns NULL when the driver rejects a shader.
CanvasRenderer *canvas_renderer_create(Error *error);

/// Accepts NULL.
void canvas_renderer_destroy(CanvasRenderer *renderer);

/// Draws into the bound framebuffer. Like renderer_draw, it sets the state that it needs.
void canvas_renderer_draw(CanvasRenderer *renderer, const Canvas *canvas);
