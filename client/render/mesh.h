// The few shapes that everything is drawn with, and the lists of a picture, on the GPU.
#pragma once

#include <glad/gl.h>

#include "client/render/picture.h"

/// A shape, bound to the buffer that its instances are read from.
typedef struct {
    GLuint vertex_array, vertices, indices;
    GLsizei index_count;
} Mesh;

typedef enum {
    MESH_BOX,
    MESH_HALF_BOX,     // the three faces about one corner, which a shader turns to the eye
    MESH_ROUND,        // a capsule, or a sphere
    MESH_BOX_OUTLINE,  // these two cast shadows: see outline_point in shaders/instance.glsl
    MESH_ROUND_OUTLINE,
    MESH_PUFF,
    MESH_LINE,
} MeshKind;

/// `instances` is a buffer of Puff or WorldLine for those kinds, and otherwise of Instance. A round
/// shape has `segments` around it: a multiple of 4.
Mesh mesh_create(MeshKind kind, GLuint instances, int segments);

void mesh_destroy(Mesh *mesh);

/// Draws the first `count` instances in one call.
void mesh_draw(const Mesh *mesh, size_t count);
