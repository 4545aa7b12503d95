// The few shapes that everything is drawn with, and the lists of a picture, on the GPU.
#pragma once

#include <glad/gl.h>

#include "client/render/surfaces/batches.h"

/// A shape, bound to the buffer that its instances are read from.
typedef struct {
    GLuint vertex_array, vertices, indices;
    GLsizei index_count;
} Mesh;

typedef enum {
    MESH_BOX,
    MESH_ROUND,  // a capsule, or a sphere
    MESH_STRUT,  // the same, with few sides
    MESH_CYLINDER,
    MESH_BOX_OUTLINE,  // these four cast shadows: see outline_point in shaders/primitive.glsl
    MESH_ROUND_OUTLINE,
    MESH_STRUT_OUTLINE,
    MESH_CYLINDER_OUTLINE,
    MESH_PUFF,
    MESH_LINE,
    MESH_XRAY,
    MESH_COUNT
} MeshKind;

/// `instances` is a buffer of Puff or WorldLine for the last three kinds, and otherwise of
/// Instance.
Mesh mesh_create(MeshKind kind, GLuint instances, const Quality *quality);

void mesh_destroy(Mesh *mesh);

/// Draws the first `count` instances in one call.
void mesh_draw(const Mesh *mesh, size_t count);

/// Draws some of a buffer of Batch in one call, with a vertex array that is kept for that.
void mesh_draw_batches(GLuint vertex_array, GLuint batches, BatchRange range, uint32_t triangles);
