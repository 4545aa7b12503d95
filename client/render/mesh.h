// The few shapes that everything is drawn with, and the lists of a picture, on the GPU.
#pragma once

#include <glad/gl.h>

#include "client/render/picture.h"

/// A shape, bound to the buffer that its instances are read from.
typedef struct {
    GLuint vertex_array, vertices, indices;
    GLsizei index_count;
} Mesh;

/// `instances` is a buffer of Instance.
Mesh mesh_create_box(GLuint instances);

/// The three faces about one corner, which a shader turns to the eye.
Mesh mesh_create_half_box(GLuint instances);

/// Sheets for casting shadows: see outline_point in shaders/instance.glsl. They face either way.
Mesh mesh_create_box_outline(GLuint instances);
Mesh mesh_create_round_outline(GLuint instances, int segments);

/// A capsule, or a sphere, with `segments` around it: a multiple of 4.
Mesh mesh_create_round(GLuint instances, int segments);

/// Of a buffer of Puff, and of one of WorldLine.
Mesh mesh_create_puff(GLuint puffs);
Mesh mesh_create_line(GLuint lines);

void mesh_destroy(Mesh *mesh);

/// Draws the first `count` instances in one call.
void mesh_draw(const Mesh *mesh, size_t count);
