// The one texture, which is made at start-up.
#pragma once

#include <glad/gl.h>

/// Makes and binds a tiling texture of four unrelated patterns, for grass, clouds and stone.
GLuint noise_create_texture(void);
