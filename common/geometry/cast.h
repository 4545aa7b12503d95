// Moves a ball along a line until it touches a simple convex shape.
#pragma once

#include "common/geometry/bounds.h"
#include "common/math/quat.h"

#define CAST_TOUCH 0.001f  // m: a smaller gap counts as touching

/// The ball's centre goes from `from` to `from + way`.
typedef struct {
    Vec3 from, way;
    float radius;   // at least CAST_TOUCH, or an edge would have no normal
    bool sees_out;  // it ignores a shape that it starts in, which otherwise stops it at once
} Cast;

/// A cast replaces it only with a hit at a smaller `fraction`, and then returns true. So start that
/// at 1, and cast at each shape in turn.
typedef struct {
    float fraction;       // of the way
    Vec3 point, normal;   // on the shape's surface, and from there towards the ball
    bool is_from_behind;  // of a triangle, whose corners go anticlockwise as seen from the front
} CastHit;

/// A box about the origin, grown by a radius: also a sphere or a capsule.
bool cast_at_rounded_box(const Cast *cast, Vec3 half_extents, float radius, CastHit *hit);

/// About the origin, along Y.
bool cast_at_cylinder(const Cast *cast, float radius, float half_length, CastHit *hit);

/// From either side. It may have no area.
bool cast_at_triangle(const Cast *cast, const Vec3 corners[3], CastHit *hit);

/// False if the ball surely stays clear of them until `fraction` of its way.
bool cast_may_meet(const Cast *cast, Bounds bounds, float fraction);

/// The same cast, in the axes of a shape that has this pose.
static inline Cast cast_to_local(const Cast *cast, Pose pose) {
    return (Cast){quat_unrotate(pose.orientation, vec3_sub(cast->from, pose.position)),
                  quat_unrotate(pose.orientation, cast->way), cast->radius, cast->sees_out};
}

/// Takes a hit of such a cast back.
static inline void cast_hit_from_local(CastHit *hit, Pose pose) {
    hit->point = vec3_add(pose.position, quat_rotate(pose.orientation, hit->point));
    hit->normal = quat_rotate(pose.orientation, hit->normal);
}
