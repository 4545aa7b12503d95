#include "common/geometry/cast.h"

#include "common/geometry/triangle.h"

enum { MAX_STEPS = 48 };

// Taken after the gap is under CAST_TOUCH. Without them a ball could stop at the edge of the next
// triangle, just before the face that it truly meets, and get that edge's normal.
enum { CLOSING_STEPS = 2 };

/// The point of a convex shape that is nearest to `point`, which is that itself if it is inside.
typedef Vec3 NearestPoint(const Vec3 *shape, Vec3 point);

// Conservative advancement: the shape is convex, so the ball can safely go as far as the plane
// through its nearest point.
static inline bool advance(const Cast *cast, NearestPoint *nearest_to, const Vec3 *shape,
                           float rounding, CastHit *hit) {
    float fraction = 0;
    Vec3 normal = {0, 1, 0};
    for (int step = 0, close = 0; step < MAX_STEPS && fraction < hit->fraction; step++) {
        Vec3 at = vec3_add_scaled(cast->from, cast->way, fraction), core = nearest_to(shape, at);
        normal = vec3_normalise_or(vec3_sub(at, core), normal);
        float gap = vec3_distance(at, core) - rounding - cast->radius;
        if (gap < CAST_TOUCH && (step == 0 || gap <= 0 || close++ == CLOSING_STEPS)) {
            if (step == 0 && cast->sees_out) return false;
            *hit = (CastHit){fraction, vec3_add_scaled(core, normal, rounding), normal, false};
            return true;
        }
        float closing = -vec3_dot(cast->way, normal);
        if (closing <= 0) return false;
        fraction += gap / closing;
    }
    return false;
}

static Vec3 nearest_in_box(const Vec3 *half_extents, Vec3 point) {
    return vec3_min(vec3_max(point, vec3_negate(*half_extents)), *half_extents);
}

bool cast_at_rounded_box(const Cast *cast, Vec3 half_extents, float radius, CastHit *hit) {
    return advance(cast, nearest_in_box, &half_extents, radius, hit);
}

static Vec3 nearest_in_cylinder(const Vec3 *half_extents, Vec3 point) {
    float from_axis = hypotf(point.x, point.z);
    float scale = from_axis > half_extents->x ? half_extents->x / from_axis : 1;
    return vec3(scale * point.x, float_clamp(point.y, -half_extents->y, half_extents->y),
                scale * point.z);
}

bool cast_at_cylinder(const Cast *cast, float radius, float half_length, CastHit *hit) {
    return advance(cast, nearest_in_cylinder, &(Vec3){radius, half_length, radius}, 0, hit);
}

static Vec3 nearest_on_edge(Vec3 from, Vec3 to, Vec3 point) {
    Vec3 edge = vec3_sub(to, from);
    float along = vec3_dot(vec3_sub(point, from), edge) / float_max(vec3_dot(edge, edge), 1e-30f);
    return vec3_add_scaled(from, edge, float_clamp(along, 0, 1));
}

static Vec3 nearest_in_triangle(const Vec3 *corners, Vec3 point) {
    Vec3 normal = triangle_normal(corners);
    Vec3 nearest = vec3_add_scaled(point, normal, vec3_dot(vec3_sub(corners[0], point), normal));
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vec3 from = corners[i], to = corners[(i + 1) % 3];
        if (vec3_dot(vec3_cross(normal, vec3_sub(to, from)), vec3_sub(point, from)) > 0) continue;
        Vec3 on_edge = nearest_on_edge(from, to, point);
        float distance = vec3_distance(on_edge, point);
        if (distance < least) nearest = on_edge;
        least = float_min(distance, least);
    }
    return nearest;
}

bool cast_at_triangle(const Cast *cast, const Vec3 corners[3], CastHit *hit) {
    if (!advance(cast, nearest_in_triangle, corners, 0, hit)) return false;
    hit->is_from_behind = vec3_dot(hit->normal, triangle_front(corners)) < 0;
    return true;
}

/// Narrows `span` to the fractions at which one coordinate is between `low` and `high`.
static inline void clip(float from, float way, float low, float high, float span[2]) {
    float per_metre = 1 / (fabsf(way) > 1e-20f ? way : 1e-20f);
    float a = (low - from) * per_metre, b = (high - from) * per_metre;
    span[0] = float_max(span[0], float_min(a, b));
    span[1] = float_min(span[1], float_max(a, b));
}

bool cast_may_meet(const Cast *cast, Bounds bounds, float fraction) {
    float span[2] = {0, fraction}, margin = cast->radius + CAST_TOUCH;
    clip(cast->from.x, cast->way.x, bounds.low.x - margin, bounds.high.x + margin, span);
    clip(cast->from.y, cast->way.y, bounds.low.y - margin, bounds.high.y + margin, span);
    clip(cast->from.z, cast->way.z, bounds.low.z - margin, bounds.high.z + margin, span);
    return span[0] <= span[1];
}
