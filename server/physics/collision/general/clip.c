#include "server/physics/collision/general/clip.h"

#include "server/physics/collision/general/feature.h"
#include "server/physics/collision/general/support.h"

/// The inside of a face's edge is where x X + y Y exceeds the constant. (x, y) has unit length.
typedef struct {
    float x, y, constant;
} Line;

/// A face that points are cast onto, along z.
typedef struct {
    const Feature *face;
    bool is_b;
    float slack;  // m by which it is grown
    float slope_x, slope_y;
    int line_count;  // none for a disc or the ground
    Line lines[TP_MAX_HULL_VERTICES];
} Region;

typedef struct {
    PointPatch *patch;
    float radius_a, radius_b, least;
} Output;

static void make_region(Region *region, const Feature *face, bool is_b, float slack) {
    const Vec3 *points = face->points;
    const float inverse = -1 / face->normal.z;
    region->face = face;
    region->is_b = is_b;
    region->slack = slack;
    region->slope_x = face->normal.x * inverse;
    region->slope_y = face->normal.y * inverse;
    region->line_count = face->disc_radius > 0 || face->count < 3 ? 0 : face->count;
    float turning = 0;
    for (int i = 2; i < region->line_count; i++)
        turning += vec3_cross(vec3_sub(points[i - 1], points[0]), vec3_sub(points[i], points[0])).z;
    for (int i = 0, last = face->count - 1; i < region->line_count; last = i++) {
        float x = points[last].y - points[i].y, y = points[i].x - points[last].x;
        float scale = (turning < 0 ? -1.0f : 1.0f) / float_max(sqrtf(x * x + y * y), 1e-12f);
        region->lines[i] =
            (Line){x * scale, y * scale, (x * points[i].x + y * points[i].y) * scale};
    }
}

static float inside_by(Line line, Vec3 point) {
    return line.x * point.x + line.y * point.y - line.constant;
}

static Vec3 cast_onto(const Region *region, Vec3 point) {
    const Vec3 known = region->face->points[0];
    point.z =
        known.z + region->slope_x * (point.x - known.x) + region->slope_y * (point.y - known.y);
    return point;
}

static void emit(const Output *output, Vec3 on_a, Vec3 on_b) {
    on_b.z -= output->radius_b;
    patch_add(output->patch, on_b, float_max(on_b.z - on_a.z - output->radius_a, output->least));
}

static void emit_cast(const Output *output, const Region *region, Vec3 point) {
    Vec3 cast = cast_onto(region, point);
    emit(output, region->is_b ? point : cast, region->is_b ? cast : point);
}

static bool contains(const Region *region, Vec3 point) {
    for (int i = 0; i < region->line_count; i++)
        if (inside_by(region->lines[i], point) < -region->slack) return false;
    const Feature *face = region->face;
    return face->disc_radius == 0
           || vec3_distance(cast_onto(region, point), face->centre)
                  <= face->disc_radius + region->slack;
}

/// The shares of the way along an edge between which it is inside.
typedef struct {
    float enter, leave;
} Span;

static Span span_in_disc(const Region *region, Vec3 from, Vec3 to) {
    Vec3 start = cast_onto(region, from), way = vec3_sub(cast_onto(region, to), start);
    start = vec3_sub(start, region->face->centre);
    float squared = float_max(vec3_dot(way, way), 1e-20f), middle = -vec3_dot(start, way) / squared;
    Vec3 nearest = vec3_add_scaled(start, way, middle);
    float radius = region->face->disc_radius + region->slack,
          room = radius * radius - vec3_dot(nearest, nearest);
    if (room < 0) return (Span){1, 0};
    float half = sqrtf(room / squared);
    return (Span){float_max(middle - half, 0), float_min(middle + half, 1)};
}

static Span span_in(const Region *region, Vec3 from, Vec3 to) {
    if (region->face->disc_radius > 0) return span_in_disc(region, from, to);
    Span span = {0, 1};
    for (int i = 0; i < region->line_count; i++) {
        float first = inside_by(region->lines[i], from) + region->slack,
              second = inside_by(region->lines[i], to) + region->slack;
        if (first < 0 && second < 0) return (Span){1, 0};
        if (first < 0) span.enter = float_max(span.enter, first / (first - second));
        if (second < 0) span.leave = float_min(span.leave, first / (first - second));
    }
    return span;
}

/// Casts the feature's vertices that lie over the region and, if `crossings`, the places at which
/// its outline enters and leaves that.
static void clip_to(const Output *output, const Region *region, const Feature *feature,
                    bool crossings) {
    const Vec3 *points = feature->points;
    for (int i = 0; i < feature->total; i++)
        if (contains(region, points[i])) emit_cast(output, region, points[i]);
    int edges = feature->count < 3 ? feature->count - 1 : feature->count;
    for (int i = 0, last = feature->count - 1; crossings && i < edges; last = i++) {
        Span span = span_in(region, points[last], points[i]);
        if (span.enter > span.leave) continue;
        if (span.enter > 0)
            emit_cast(output, region, vec3_lerp(points[last], points[i], span.enter));
        if (span.leave < 1)
            emit_cast(output, region, vec3_lerp(points[last], points[i], span.leave));
    }
}

/// For edges that lie side by side: each end of one that is alongside the other. To one side by x,
/// round surfaces are x^2 / 2 r further apart.
static void pair_ends(const Output *output, const Feature *ends, const Feature *edge,
                      bool edge_is_b) {
    const float rounding = ends->rounding + edge->rounding,
                beside = float_max(0.1f * rounding, FINE_SLOPS * output->patch->slop);
    const Vec3 start = edge->points[0], way = vec3_sub(edge->points[1], start);
    const float squared = way.x * way.x + way.y * way.y;
    for (int i = 0; i < 2 && squared > 0; i++) {
        Vec3 end = ends->points[i], to_end = vec3_sub(end, start);
        float share = (to_end.x * way.x + to_end.y * way.y) / squared;
        Vec3 foot = vec3_add_scaled(start, way, float_clamp(share, 0, 1));
        float off = (end.x - foot.x) * (end.x - foot.x) + (end.y - foot.y) * (end.y - foot.y);
        if (off > beside * beside || fabsf(share - 0.5f) > 0.501f) continue;
        Vec3 on_a = edge_is_b ? end : foot;
        if (rounding > 0) on_a.z -= 0.5f * off / rounding;
        emit(output, on_a, edge_is_b ? foot : end);
    }
}

/// Whether an edge or a polygon lies flat against the region, and within the slop of its border.
static bool only_grazes(const Region *region, const Feature *other, float slop) {
    if (other->count < 2 || other->disc_radius > 0 || fabsf(region->face->normal.z) < 0.9f)
        return false;
    Vec3 edge = vec3_sub(other->points[1], other->points[0]);
    if (other->count > 2 ? fabsf(other->normal.z) < 0.9f : fabsf(edge.z) > 0.4f * vec3_length(edge))
        return false;
    for (int i = 0; i < region->line_count; i++) {
        float most = -INFINITY;
        for (int j = 0; j < other->total; j++)
            most = float_max(most, inside_by(region->lines[i], other->points[j]));
        if (most < slop) return true;
    }
    return false;
}

/// m: a vertex that is further behind its shape's foremost gives no point.
static float depth_of_features(const PointPatch *patch, float least) {
    return patch->reach - float_max(least, -patch->reach);
}

bool clip_is_needless(const PointPatch *patch, const Convex *a, const Convex *b, float least) {
    const Convex *both[2] = {b, a};
    Vec3 edges[2];
    int edge_count = 0;
    for (int i = 0; i < 2; i++) {
        if (!both[i]->hull) continue;
        uint8_t ids[TP_MAX_HULL_VERTICES + 1];
        int count = convex_top_vertices(both[i], vec3_scale(patch->axes.axis[2], i ? 1 : -1),
                                        depth_of_features(patch, least), ids);
        if (count == 1) return true;
        if (count == 2)
            edges[edge_count++] =
                vec3_sub(convex_vertex(both[i], ids[0]), convex_vertex(both[i], ids[1]));
    }
    if (edge_count < 2) return false;
    const float along = vec3_dot(edges[0], edges[1]);
    return along * along < 0.98f * vec3_dot(edges[0], edges[0]) * vec3_dot(edges[1], edges[1]);
}

bool clip_shapes(PointPatch *patch, const Convex *a, const Convex *b, float least) {
    const Output output = {patch, a->radius, b->radius, least};
    const float reach = depth_of_features(patch, least);
    Feature first, second;
    feature_find(&first, a, &patch->axes, 1, reach);
    feature_find(&second, b, &patch->axes, -1, reach);
    const float slack = (first.rounding + second.rounding > 0 ? 1 : FINE_SLOPS) * patch->slop;
    Region region;
    if (a->kind == PLANE_SHAPE) first.normal = vec3(0, 0, 1);
    const bool a_is_face = a->kind == PLANE_SHAPE || first.count > 2;
    const bool may_graze = !patch->is_no_graze && a->kind != MESH_SHAPE
                           && a->radius + b->radius == 0 && least > -patch->slop;
    if (a_is_face) {
        make_region(&region, &first, false, slack);
        if (may_graze && only_grazes(&region, &second, patch->slop)) return false;
        clip_to(&output, &region, &second, true);
    }
    if (second.count > 2 && a->kind != PLANE_SHAPE) {
        make_region(&region, &second, true, slack);
        if (may_graze && !a_is_face && only_grazes(&region, &first, patch->slop)) return false;
        clip_to(&output, &region, &first, !a_is_face || second.disc_radius > 0);
    }
    if (first.count == 2 && second.count == 2) {
        pair_ends(&output, &first, &second, true);
        pair_ends(&output, &second, &first, false);
    }
    return true;
}
