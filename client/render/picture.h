// What one frame shows, as plain lists. Filling them in needs no OpenGL.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/render/surfaces/surfaces.h"
#include "common/base/array.h"
#include "common/math/quat.h"
#include "common/protocol/material.h"

#define PICTURE_FIELD_OF_VIEW (PI / 3)  // radians, from the bottom to the top

/// In sRGB. `a` is opacity, which bodies ignore.
typedef struct {
    uint8_t r, g, b, a;
} Colour;

/// A grain is one of these, or a MaterialKind, to which GRAIN_SEAMLESS may be added.
enum { GRAIN_SMOOTH = 0, GRAIN_SEAMLESS = MATERIAL_KIND_COUNT, GRAIN_MOTTLED = 255 };

/// Each from 0 to 255.
typedef struct {
    uint8_t gloss;  // mirrors the sun and the sky
    uint8_t glow;   // gives its own light
    uint8_t
        stripe;     // a band around a round shape, a spoke on a cylinder, or a seamless box's edges
    uint8_t grain;  // with a material, that decides the rest
} Coat;

/// Each has programs of its own, so that a plain body pays nothing for materials.
typedef enum { DRAWN_PLAIN, DRAWN_SOLID, DRAWN_CLEAR, DRAWN_LAYER_COUNT } DrawnLayer;

static inline DrawnLayer coat_layer(Coat coat) {
    if (coat.grain == GRAIN_SMOOTH || coat.grain == GRAIN_MOTTLED) return DRAWN_PLAIN;
    MaterialKind look = coat.grain % GRAIN_SEAMLESS;
    return look == MATERIAL_GLASS || look == MATERIAL_ICE ? DRAWN_CLEAR : DRAWN_SOLID;
}

/// A core, grown by a radius. The GPU reads it as it is: see shaders/instance.glsl.
typedef struct {
    Pose pose;
    Vec3 half_extents;
    union {
        float radius;
        uint32_t data_id;  // of a hull or a mesh, among the picture's surfaces
    };
    Colour colour;
    Coat coat;
} Instance;

/// In pixels from the bottom left.
typedef struct {
    float x, y;
} ScreenPoint;

/// A soft ball of smoke, fire or light. The GPU reads it as it is: see shaders/puff.vert.
typedef struct {
    Vec3 position;
    float radius;
    Colour colour;
    uint8_t glow;    // from 0 for smoke to 255 for fire
    uint8_t billow;  // from 0 for an even halo to 255 for a lumpy cloud
    uint8_t turn;    // in 256ths of a circle, so that no two look alike
} Puff;

typedef struct {
    Vec3 position;
    float radius;  // m
    Colour colour;
} LineEnd;

/// A translucent line. The GPU reads it as it is: see shaders/line.vert.
typedef struct {
    LineEnd from, to;
    float least_width;  // pixels, however thin or far it is
    float glow;         // from 0 for flat colour to 1 for a white-hot core
} WorldLine;

/// A brief light on what is near it, which casts no shadow.
typedef struct {
    Vec3 position;
    float reach;  // m at which it is about as bright as the sun; 0 for none
} Flash;

typedef ARRAY(Instance) Instances;
typedef ARRAY(WorldLine) WorldLines;

/// All zeroes is an empty picture. Each list is drawn in a few calls.
typedef struct {
    int width, height;  // pixels
    Pose camera;
    float field_of_view;  // radians from the bottom to the top; 0 for PICTURE_FIELD_OF_VIEW
    bool has_ground;
    Vec3 gravity;        // which ropes sag along; with none, that is down
    Surfaces *surfaces;  // it holds a reference
    Instances boxes;
    Instances rounds;  // spheres and capsules
    Instances struts;  // thin capsules, which take fewer triangles
    Instances cylinders, hulls, meshes;
    ARRAY(Puff) puffs;  // later ones cover earlier ones
    WorldLines lines;
    WorldLines xrays;  // lines that nothing hides; later ones cover earlier ones
    Flash flash;
} Picture;

/// Empties the lists, and keeps their memory.
void picture_clear(Picture *picture);

void picture_free(Picture *picture);

/// A line of one colour, `width` pixels wide.
void picture_add_line(Picture *picture, Vec3 from, Vec3 to, float width, Colour colour);

/// The tangent of half the field of view.
float picture_lens(const Picture *picture);

/// Where a point of the world lands, which may be outside the picture. False for one behind the
/// eye.
bool picture_project(const Picture *picture, Vec3 point, ScreenPoint *pixel);

/// An opaque colour from 0xRRGGBB.
static inline Colour colour_from_hex(uint32_t hex) {
    return (Colour){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, 255};
}

/// With its opacity multiplied by `opacity`, which is clamped to between 0 and 1.
static inline Colour colour_fade(Colour colour, float opacity) {
    colour.a = (uint8_t)((float)colour.a * float_clamp(opacity, 0, 1));
    return colour;
}

static inline Colour colour_mix(Colour from, Colour to, float fraction) {
    int b = (int)(256 * float_clamp(fraction, 0, 1)), a = 256 - b;
    return (Colour){
        (uint8_t)((from.r * a + to.r * b) >> 8), (uint8_t)((from.g * a + to.g * b) >> 8),
        (uint8_t)((from.b * a + to.b * b) >> 8), (uint8_t)((from.a * a + to.a * b) >> 8)};
}
