// Draws pictures with OpenGL 3.3, in a number of calls that does not depend on what they hold.
#pragma once

#include "client/render/picture.h"
#include "client/render/quality.h"
#include "common/base/error.h"

typedef struct Renderer Renderer;

/// Needs a current context, loaded by glad, which it then has to itself. Returns NULL when the
/// driver rejects a shader.
Renderer *renderer_create(const Quality *quality, Error *error);

/// Accepts NULL.
void renderer_destroy(Renderer *renderer);

/// Draws into the default framebuffer. A picture with no pixels draws nothing.
void renderer_draw(Renderer *renderer, const Picture *picture);
