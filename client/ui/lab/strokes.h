// Dots, arrows and outlines in the world, made of a picture's lines.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/shape_table.h"

/// In each of a picture's two lists. What would pass it is not drawn.
enum { MAX_STROKES = 60000 };

typedef struct {
    Picture *picture;
    Colour colour;
    float width;    // pixels of a picture 720 high
    bool is_xray;   // it shows through bodies
    bool has_edge;  // a dark one, which sets a dot or an arrow off from any background
} Stroke;

void stroke_line(Stroke stroke, Vec3 from, Vec3 to);

/// As large as the stroke is wide.
void stroke_dot(Stroke stroke, Vec3 point);

void stroke_arrow(Stroke stroke, Vec3 from, Vec3 to);

/// The ellipse with the semi-axes `u` and `v`.
void stroke_ring(Stroke stroke, Vec3 centre, Vec3 u, Vec3 v);

void stroke_box(Stroke stroke, Pose pose, Vec3 half_extents);

/// A shape's sharp edges, and the silhouette of the rest. A mesh, a compound of very many parts and
/// a shape that is not in `shapes` get a box that holds them.
void stroke_outline(Stroke stroke, Pose pose, const ShapeDesc *desc, const ShapeTable *shapes);
