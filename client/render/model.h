// The few shapes that everything is drawn with, and the lists of a picture, on the GPU.
#pragma once

#include <glad/gl.h>

#include "client/render/surfaces/batches.h"

/// A shape, bound to the buffer that its instances are read from.
typedef struct {
    GLuint vertex_array, vertices, indices;
    GLuint instances;  // not its own
    GLsizei index_count;
} Model;

typedef enum {
    MODEL_BOX,  // at the low quality, only the half that faces the eye
    MODEL_WHOLE_BOX,
    MODEL_ROUND,  // a capsule, or a sphere
    MODEL_STRUT,  // the same, with few sides
    MODEL_CYLINDER,
    MODEL_BOX_OUTLINE,  // these four cast shadows: see outline_point in shaders/primitive.glsl
    MODEL_ROUND_OUTLINE,
    MODEL_STRUT_OUTLINE,
    MODEL_CYLINDER_OUTLINE,
    MODEL_PUFF,
    MODEL_LINE,
    MODEL_XRAY,
    MODEL_COUNT
} ModelKind;

/// `instances` is a buffer of Puff or WorldLine for the last three kinds, and otherwise of
/// Instance.
Model model_create(ModelKind kind, GLuint instances, const Quality *quality);

void model_destroy(Model *model);

/// Draws the first `count` instances in one call.
void model_draw(const Model *model, size_t count);

/// The same for any range of a buffer of Instance. A model is drawn by one of the two alone.
void model_draw_range(const Model *model, BatchRange range);

/// Draws some of a buffer of Batch in one call, with a vertex array that is kept for that.
void model_draw_batches(GLuint vertex_array, GLuint batches, BatchRange range, uint32_t triangles);
