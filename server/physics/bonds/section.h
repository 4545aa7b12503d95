// The area over which flat faces lie against each other.
#pragma once

#include "server/physics/bonds/bonds.h"

/// A hull's face may have all of its vertices, and clipping by another adds as many.
enum { MAX_POLYGON = 2 * TP_MAX_HULL_VERTICES + 4 };

/// Flat and convex, and anticlockwise as seen from outside.
typedef struct {
    Vec3 normal;
    int count;
    Vec3 points[MAX_POLYGON];
} Polygon;

/// Of a box or a hull, or a cylinder's ends. Other shapes have none.
int shape_face_count(const Shape *shape);
Vec3 shape_face_normal(const Shape *shape, int face);

/// With the shape's centre and principal axes at `pose`.
void shape_face(const Shape *shape, int face, Transform pose, Polygon *polygon);

/// Keeps the part where dot(normal, point) is at most `offset`.
void polygon_clip(Polygon *polygon, Vec3 normal, float offset);

/// Keeps the part that lies over `other`, within `gap` metres outside it or `overlap` inside.
void polygon_clip_to_face(Polygon *polygon, const Polygon *other, float gap, float overlap);

/// Polygons in one plane, summed up. All zeroes is none.
typedef struct {
    Vec3 origin, axes[3];           // the first polygon's; the last axis is against its normal
    double area, u, v, uu, uv, vv;  // integrals over the area
    Corner outermost[MAX_CORNERS];  // in as many directions
} Section;

void section_add(Section *section, const Polygon *polygon);

/// Fills in a bond's measures and corners, and its pose in the polygons' axes. Returns false if it
/// is narrower than `least` metres, and so only where two edges meet.
bool section_finish(const Section *section, float least, Bond *bond, Corner corners[MAX_CORNERS]);
