#include "server/physics/wide/collide/capsule.h"
#include "server/physics/wide/collide/point.h"

typedef struct {
    Wide along_b;  // the place on B's segment that is nearest to A's
    Mask crosses;  // between the ends of both
    Wide3 across;  // a unit vector square to both
} Nearest;

WIDE_INLINE Nearest find_nearest(const ShapePair *pair) {
    Wide3 axis_a = pair->a.frame.axis[1], axis_b = pair->b.frame.axis[1];
    Wide half_a = pair->a.half.y, half_b = pair->b.half.y;
    // Cross products keep their precision for segments that are nearly parallel.
    Wide3 across = cross(axis_a, axis_b);
    Wide sine = length(across);
    Mask skew = wide_greater(sine, wide(1e-3f));
    Wide on_a = dot(cross(pair->offset, axis_b), across) * wide_invert(sine * sine);
    Wide on_b = wide_clamp(on_a, -half_a, half_a) * dot(axis_a, axis_b) - dot(pair->offset, axis_b);
    return (Nearest){
        .along_b = wide_clamp(on_b, -half_b, half_b),
        .crosses = mask_and(
            skew, mask_and(wide_less(wide_abs(on_a), half_a), wide_less(wide_abs(on_b), half_b))),
        .across = select3(skew, scale(across, wide_invert(sine)), pair->a.frame.axis[0]),
    };
}

WIDE_INLINE Gap gap_at(const ShapePair *pair, const Nearest *nearest, Wide along) {
    Gap gap = segment_to_point(&pair->a, add_scaled(pair->offset, pair->b.frame.axis[1], along),
                               nearest->across);
    gap.distance = gap.distance - pair->a.radius - pair->b.radius;
    return gap;
}

static Gap find_gap(const ShapePair *pair) {
    Nearest nearest = find_nearest(pair);
    Gap gap = gap_at(pair, &nearest, nearest.along_b);
    // Where segments all but meet, the line between their nearest points is rounding noise.
    Wide height = dot(pair->offset, nearest.across), radii = pair->a.radius + pair->b.radius;
    Mask meet =
        mask_or(nearest.crosses, wide_less(gap.distance + radii, HYSTERESIS_SLOPS * pair->slop));
    gap_replace(&gap, meet, scale(nearest.across, wide_sign(height)), wide_abs(height) - radii);
    return gap;
}

static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Wide3 axis_b = pair->b.frame.axis[1];
    Wide middle = -dot(pair->offset, axis_b), half_b = pair->b.half.y;
    Wide span = pair->a.half.y * wide_abs(dot(pair->a.frame.axis[1], axis_b));
    Wide low = wide_clamp(middle - span, -half_b, half_b),
         high = wide_clamp(middle + span, -half_b, half_b);
    Nearest nearest = find_nearest(pair);
    SegmentPoint ends[2] = {{low, gap_at(pair, &nearest, low)},
                            {high, gap_at(pair, &nearest, high)}};
    // Logs that cross steeply touch at one point. The stretch is then so short that its ends would
    // pass for that, and bear the load a little to one side.
    Mask steep = mask_and(nearest.crosses, wide_less(span, 0.5f * pair->a.half.y));
    reach = wide_select(steep, wide(-NO_GAP), reach);
    return capsule_patch(pair, gap, nearest.along_b, ends, reach);
}

const Collider WIDE(capsule_capsule) = {find_gap, find_patch};
