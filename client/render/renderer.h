// Draws pictures with OpenGL 3.3, in a number of calls that does not depend on what they hold.
// Others may use the context between pictures: each one sets the state that it needs.
#pragma once

#include "client/render/picture.h"
#include "client/render/quality.h"
#include "common/base/error.h"

typedef struct Renderer Renderer;

/// Needs a current context, loaded by glad. Returns NULL when the driver rejects a shader. To
/// change the quality, make another: the window has no part in it.
Renderer *renderer_create(const Quality *quality, Error *error);

/// Accepts NULL.
void renderer_destroy(Renderer *renderer);

/// Names the framebuffer to draw into, which needs a depth buffer. At first it is 0, the window's.
void renderer_set_target(Renderer *renderer, unsigned framebuffer);

/// Leaves the target bound, with blending and the depth test off. A picture with no pixels draws
/// nothing.
void renderer_draw(Renderer *renderer, const Picture *picture);

/// The first part of renderer_draw alone, for timing: it sends the GPU a picture that has pixels.
void renderer_upload(Renderer *renderer, const Picture *picture);
