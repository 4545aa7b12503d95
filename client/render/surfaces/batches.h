// Chooses the hulls and the pieces of meshes that each pass of a frame draws, and cuts them into
// batches of a few sizes. All batches of one size are instances of one call, whatever their shapes.
#pragma once

#include "client/render/uniforms.h"
#include "common/protocol/limits.h"

/// Each cascade has a pass, from PASS_CASCADE on.
typedef enum {
    PASS_EYE,
    PASS_FLAT_SHADOW,
    PASS_CASCADE,
    PASS_COUNT = PASS_CASCADE + MAX_CASCADES
} Pass;

typedef enum { SURFACE_HULL, SURFACE_MESH, SURFACE_KIND_COUNT } SurfaceKind;

enum { BATCH_SIZE_COUNT = 3 };

/// In triangles: 16, 64 and 256.
static inline uint32_t batch_size(int index) {
    return 16U << 2 * index;
}

/// In one pass, for each kind. Any number of bodies may share the largest shape, so the farthest of
/// them may have to be left out.
enum { MAX_PASS_PIECES = 1 << 19, MAX_PASS_TRIANGLES = MAX_SHAPE_TRIANGLES };

/// The GPU reads it as it is: see shaders/surface.glsl.
typedef struct {
    Instance instance;
    uint32_t first_texel;
    uint32_t corner_count;  // the rest of its size is left empty
    uint32_t to_edges;      // from a corner's texel to that of its distances
    Vec3 origin;            // of its shape, which the shards of a box share
} Batch;

typedef struct {
    uint32_t first, count;
} BatchRange;

/// All zeroes is ready to use.
typedef struct {
    ARRAY(Batch) all;
    BatchRange ranges[PASS_COUNT][SURFACE_KIND_COUNT][DRAWN_LAYER_COUNT][BATCH_SIZE_COUNT];
    ARRAY(Batch) by_size[BATCH_SIZE_COUNT];  // scratch
} Batches;

/// Adds to `all`, and sets the ranges of this kind. The `instances` are of the picture's list of
/// that kind, by their layers and in the order to draw them in.
void batches_add(Batches *batches, SurfaceKind kind, const Instances *instances,
                 const Picture *picture, const FrameUniforms *frame, const Quality *quality);

void batches_free(Batches *batches);
