// Hulls, compounds and meshes for experiments. They last until models_release.
#pragma once

#include "tests/server/physics/rig.h"

/// A group's teardown.
int models_release(void **state);

tp_shape model_hull(const Vec3 *points, size_t count);
tp_shape model_compound(const tp_part *parts, size_t count);
tp_part part_at(tp_shape shape, Vec3 position, Quat turn);

tp_shape box_hull(float x, float y, float z);

/// The hull of points on a sphere.
tp_shape rock(Random *random, float radius, size_t points);

/// Two balls of that radius on a thin bar, along Y.
tp_shape dumbbell(float radius);

/// A box, a sphere, a capsule, a cylinder, a hull or a compound. Each is `size` high, standing or
/// lying.
enum { SOLID_KINDS = 6 };
tp_shape solid_of_kind(int kind, float size);

typedef enum {
    REGULAR,
    SLIVERS,      // some rows are a ten-thousandth as wide as the rest
    T_JUNCTIONS,  // every other cell is cut finer, and shares no vertex
    UNTIDY,       // triangles are flipped, repeated, or have no area
    MESH_STYLES
} MeshStyle;

typedef float Height(float x, float z);

/// A square about the origin.
tp_shape terrain(float width, int cells, MeshStyle style, Height *height);

/// Two of those, the second `thickness` below the first.
tp_shape double_sheet(float width, int cells, float thickness, Height *height);
float level(float x, float z);

/// A band of that many sides about the Y axis, between two rims.
tp_shape band(int sides, float low_radius, float high_radius, float height);

/// Gravity, with no ground and no sleep.
tp_world_def groundless(void);
