// Dots, arrows and outlines in the world, made of a picture's lines.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/world.h"

/// In each of a picture's two lists. What would pass it is not drawn.
enum { MAX_WIRES = 60000 };

typedef struct {
    Picture *picture;
    Colour colour;
    float width;    // pixels of a picture 720 high
    bool is_xray;   // it shows through bodies
    bool has_edge;  // a dark one, which sets a dot or an arrow off from any background
} Wire;

void wire_line(Wire wire, Vec3 from, Vec3 to);

/// As large as the wire is wide.
void wire_dot(Wire wire, Vec3 point);

void wire_arrow(Wire wire, Vec3 from, Vec3 to);

/// The ellipse with the semi-axes `u` and `v`.
void wire_ring(Wire wire, Vec3 centre, Vec3 u, Vec3 v);

void wire_box(Wire wire, Pose pose, Vec3 half_extents);

/// A box's edges, or the silhouette of a round shape.
void wire_outline(Wire wire, Pose pose, const Look *look);
