// What one frame shows, as plain lists. Filling them in needs no OpenGL.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/array.h"
#include "common/math/quat.h"

#define PICTURE_FIELD_OF_VIEW (PI / 3)  // radians, from the bottom to the top

/// In sRGB. `a` is opacity, which only strokes have.
typedef struct {
    uint8_t r, g, b, a;
} Color;

/// Each from 0 to 255.
typedef struct {
    uint8_t gloss;   // mirrors the sun and the sky
    uint8_t glow;    // gives its own light
    uint8_t stripe;  // a pale band around a round shape
    uint8_t grain;   // mottled, like stone
} Finish;

/// A box-shaped core, grown by a radius. The GPU reads it as it is: see shaders/instance.glsl.
typedef struct {
    Pose pose;
    Vec3 half_extents;
    float radius;
    Color color;
    Finish finish;
} Instance;

/// In pixels from the bottom left.
typedef struct {
    float x, y;
} Point;

/// A line with round ends, over the world. One of no length is a disc.
typedef struct {
    Point from, to;
    float radius;  // pixels
    Color color;
} Stroke;

typedef ARRAY(Instance) Instances;

/// All zeroes is an empty picture. Each list is drawn in one call.
typedef struct {
    int width, height;  // pixels
    Pose camera;
    float field_of_view;  // radians from the bottom to the top; 0 for PICTURE_FIELD_OF_VIEW
    bool has_ground;
    Instances boxes;
    Instances rounds;  // spheres and capsules
    Instances halos;   // light around a point: only the position, radius and colour count
    ARRAY(Stroke) strokes;
} Picture;

/// Empties the lists, and keeps their memory.
void picture_clear(Picture *picture);

void picture_free(Picture *picture);

/// The tangent of half the field of view.
float picture_lens(const Picture *picture);

/// Where a point of the world lands, which may be outside the picture. False for one behind the
/// eye.
bool picture_project(const Picture *picture, Vec3 point, Point *pixel);

/// An opaque colour from 0xRRGGBB.
static inline Color color_from_hex(uint32_t hex) {
    return (Color){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, 255};
}
