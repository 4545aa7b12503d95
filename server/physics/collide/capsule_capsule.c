#include "server/physics/collide/capsule.h"
#include "server/physics/collide/point.h"

/// The place along B's segment that is nearest to A's.
WIDE_INLINE Wide nearest_along_b(const ShapePair *pair) {
    Wide3 axis_a = pair->a.frame.axis[1], axis_b = pair->b.frame.axis[1];
    Wide half_a = pair->a.half.y, half_b = pair->b.half.y;
    // Cross products keep their precision for segments that are nearly parallel.
    Wide3 across = cross(axis_a, axis_b);
    Wide on_line = dot(cross(pair->offset, axis_b), across) * wide_invert(dot(across, across));
    Wide on_a = wide_clamp(on_line, -half_a, half_a);
    return wide_clamp(on_a * dot(axis_a, axis_b) - dot(pair->offset, axis_b), -half_b, half_b);
}

/// Segments that meet part along the normal to both.
WIDE_INLINE Gap gap_at(const ShapePair *pair, Wide along) {
    Wide3 across = cross(pair->a.frame.axis[1], pair->b.frame.axis[1]);
    Wide sine = length(across);
    Wide3 fallback = select3(wide_greater(sine, wide(1e-3f)), scale(across, wide_invert(sine)),
                             pair->a.frame.axis[0]);
    Gap gap = segment_to_point(&pair->a, add_scaled(pair->offset, pair->b.frame.axis[1], along),
                               fallback);
    // Where the segments all but meet, the line between them is rounding noise.
    Mask meet =
        mask_and(wide_less(gap.distance, 0.1f * pair->graze), wide_greater(sine, wide(1e-3f)));
    Wide height = dot(pair->offset, fallback);
    gap_replace(&gap, meet, scale(fallback, wide_sign(height)), wide_abs(height));
    gap.distance = gap.distance - pair->a.radius - pair->b.radius;
    return gap;
}

static Gap find_gap(const ShapePair *pair) {
    return gap_at(pair, nearest_along_b(pair));
}

static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Wide3 axis_b = pair->b.frame.axis[1];
    Wide middle = -dot(pair->offset, axis_b), half_b = pair->b.half.y;
    Wide span = pair->a.half.y * wide_abs(dot(pair->a.frame.axis[1], axis_b));
    Wide low = wide_clamp(middle - span, -half_b, half_b),
         high = wide_clamp(middle + span, -half_b, half_b);
    Station ends[2] = {{low, gap_at(pair, low)}, {high, gap_at(pair, high)}};
    return capsule_patch(pair, gap, nearest_along_b(pair), ends, reach);
}

const Collider WIDE(capsule_capsule) = {find_gap, find_patch};
