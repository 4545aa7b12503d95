#include "server/physics/bonds/section.h"

#include "server/physics/geometry/hull.h"

/// A polygon with a circle's area reaches this much further.
enum { CIRCLE_POINTS = 32 };
static const float CIRCLE_SCALE = 1.0032221f;

// ---- Faces ----

int shape_face_count(const Shape *shape) {
    if (shape->kind == HULL_SHAPE) return shape_hull(shape)->face_count;
    if (shape->kind == CYLINDER_SHAPE) return 2;
    return shape->kind == BOX_SHAPE ? 6 : 0;
}

/// Y, then Z, then X, so that a cylinder's ends are the first two faces of its box.
static Vec3 axis(int index) {
    static const Vec3 axes[3] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    return axes[index % 3];
}

Vec3 shape_face_normal(const Shape *shape, int face) {
    if (shape->kind == HULL_SHAPE) return shape_hull(shape)->faces[face].normal;
    return vec3_scale(axis(face / 2), face % 2 ? -1 : 1);
}

static Corner direction(int index, int count) {
    Vec3 turned = quat_rotate(
        quat_from_axis_angle(vec3(0, 0, 1), 2 * (float)M_PI * (float)index / (float)count),
        vec3(1, 0, 0));
    return (Corner){turned.x, turned.y};
}

static Vec3 face_point(const Shape *shape, int face, int index) {
    if (shape->kind == HULL_SHAPE) {
        const Hull *hull = shape_hull(shape);
        return hull_vertex(hull, hull->corners[hull->faces[face].first + index]);
    }
    static const Corner square[4] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const bool is_box = shape->kind == BOX_SHAPE;
    const Corner at = is_box ? square[index] : direction(index, CIRCLE_POINTS);
    const float scale = is_box ? 1 : CIRCLE_SCALE;
    const Vec3 normal = shape_face_normal(shape, face), u = axis(face / 2 + 1);
    return vec3_mul(shape->half, vec3_add_scaled(vec3_add_scaled(normal, u, scale * at.u),
                                                 vec3_cross(normal, u), scale * at.v));
}

void shape_face(const Shape *shape, int face, Transform pose, Polygon *polygon) {
    polygon->normal = quat_rotate(pose.orientation, shape_face_normal(shape, face));
    polygon->count = shape->kind == BOX_SHAPE ? 4 : CIRCLE_POINTS;
    if (shape->kind == HULL_SHAPE) polygon->count = shape_hull(shape)->faces[face].count;
    for (int i = 0; i < polygon->count; i++)
        polygon->points[i] =
            vec3_add(pose.position, quat_rotate(pose.orientation, face_point(shape, face, i)));
}

// ---- Clipping (Sutherland and Hodgman, 1974) ----

void polygon_clip(Polygon *polygon, Vec3 normal, float offset) {
    Vec3 kept[MAX_POLYGON];
    int count = 0;
    for (int i = 0; i < polygon->count && count + 2 <= MAX_POLYGON; i++) {
        const Vec3 from = polygon->points[i], to = polygon->points[(i + 1) % polygon->count];
        const float out = vec3_dot(normal, from) - offset, next = vec3_dot(normal, to) - offset;
        if (out <= 0) kept[count++] = from;
        if ((out <= 0) != (next <= 0)) kept[count++] = vec3_lerp(from, to, out / (out - next));
    }
    polygon->count = count;
    for (int i = 0; i < count; i++) polygon->points[i] = kept[i];
}

void polygon_clip_to_face(Polygon *polygon, const Polygon *other, float gap, float overlap) {
    const float level = vec3_dot(other->normal, other->points[0]);
    polygon_clip(polygon, other->normal, level + gap);
    polygon_clip(polygon, vec3_negate(other->normal), overlap - level);
    for (int i = 0; i < other->count && polygon->count > 0; i++) {
        const Vec3 from = other->points[i], to = other->points[(i + 1) % other->count],
                   outwards = vec3_cross(vec3_sub(to, from), other->normal);
        polygon_clip(polygon, outwards, vec3_dot(outwards, from));
    }
}

// ---- Moments of area ----

static void begin_section(Section *section, const Polygon *polygon) {
    section->origin = polygon->points[0];
    section->axes[2] = vec3_negate(polygon->normal);
    Vec3 longest = {0};
    for (int i = 0; i < polygon->count; i++) {
        Vec3 edge = vec3_sub(polygon->points[(i + 1) % polygon->count], polygon->points[i]);
        if (vec3_dot(edge, edge) > vec3_dot(longest, longest)) longest = edge;
    }
    section->axes[1] = vec3_normalise_or(vec3_cross(section->axes[2], longest), vec3(0, 0, 0));
    section->axes[0] = vec3_cross(section->axes[1], section->axes[2]);
}

static Corner project(const Section *section, Vec3 point) {
    point = vec3_sub(point, section->origin);
    return (Corner){vec3_dot(point, section->axes[0]), vec3_dot(point, section->axes[1])};
}

void section_add(Section *section, const Polygon *polygon) {
    if (polygon->count < 3) return;
    if (section->area <= 0) {
        *section = (Section){0};
        begin_section(section, polygon);
    }
    for (int i = 0; i < polygon->count; i++) {
        const Corner from = project(section, polygon->points[i]),
                     to = project(section, polygon->points[(i + 1) % polygon->count]);
        const double a = (double)from.u, b = (double)from.v, c = (double)to.u, d = (double)to.v,
                     twice = b * c - a * d;  // it is clockwise in these axes
        section->area += twice / 2;
        section->u += twice * (a + c) / 6;
        section->v += twice * (b + d) / 6;
        section->uu += twice * (a * a + a * c + c * c) / 12;
        section->vv += twice * (b * b + b * d + d * d) / 12;
        section->uv += twice * (2 * a * b + a * d + c * b + 2 * c * d) / 24;
        // Slightly off the axes, so that each direction has one corner of a rectangle.
        Corner way = {0.99999f, 0.004f};
        for (Corner *best = section->outermost; best < section->outermost + MAX_CORNERS; best++) {
            if (way.u * (from.u - best->u) + way.v * (from.v - best->v) > 0) *best = from;
            way =
                (Corner){0.92388f * way.u - 0.38268f * way.v, 0.38268f * way.u + 0.92388f * way.v};
        }
    }
}

static Vec3 in_plane(const Section *section, double u, double v) {
    return vec3_add_scaled(vec3_scale(section->axes[0], (float)u), section->axes[1], (float)v);
}

bool section_finish(const Section *section, float least, Bond *bond, Corner corners[MAX_CORNERS]) {
    const double area = section->area;
    if (area < (double)(least * least)) return false;
    const double u = section->u / area, v = section->v / area, uu = section->uu / area - u * u,
                 vv = section->vv / area - v * v, uv = section->uv / area - u * v;
    // A square has any axes for principal ones, and keeps those of its edges.
    double tangent = 0;
    if (fabs(uv) > 1e-4 * sqrt(fabs(uu * vv))) {
        const double cot_twice = (uu - vv) / (2 * uv);
        tangent = (cot_twice < 0 ? -1 : 1) / (fabs(cot_twice) + sqrt(cot_twice * cot_twice + 1));
    }
    bond->spread = (Corner){(float)(uu + tangent * uv), (float)(vv - tangent * uv)};
    if (12 * float_min(bond->spread.u, bond->spread.v) < least * least) return false;

    const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    const Vec3 x = in_plane(section, cosine, sine), y = in_plane(section, -sine, cosine);
    bond->area = (float)area;
    bond->pose = (Transform){vec3_add(section->origin, in_plane(section, u, v)),
                             quat_from_axes(x, y, section->axes[2])};
    bond->reach = 0;
    bond->corner_count = 0;
    for (int i = 0; i < MAX_CORNERS; i++) {
        const Corner at = section->outermost[i], next = section->outermost[(i + 1) % MAX_CORNERS];
        if (at.u == next.u && at.v == next.v) continue;
        const Vec3 arm = in_plane(section, (double)at.u - u, (double)at.v - v);
        corners[bond->corner_count++] = (Corner){vec3_dot(arm, x), vec3_dot(arm, y)};
        bond->reach = float_max(bond->reach, vec3_length(arm));
    }
    return true;
}
