// The gap from a box, or from a segment, to a point.
#pragma once

#include "server/physics/wide/collide/collider.h"

/// m: a shorter vector has no direction to speak of.
#define COINCIDENT 1e-6f

/// All in the box's axes. A point inside leaves by the nearest face.
WIDE_INLINE Gap box_to_point(Wide3 half, Wide3 point) {
    Wide3 beyond = sub(abs3(point), half);
    Gap gap = {wide3(0, 1, 0), beyond.y};
    gap_replace(&gap, wide_greater(beyond.x, gap.distance), wide3(1, 0, 0), beyond.x);
    gap_replace(&gap, wide_greater(beyond.z, gap.distance), wide3(0, 0, 1), beyond.z);

    Wide3 outside = max3(beyond, wide3(0, 0, 0));
    Wide distance = length(outside);
    gap_replace(&gap, wide_greater(distance, wide(COINCIDENT)),
                scale(outside, wide_invert(distance)), distance);
    gap.normal =
        mul(gap.normal, (Wide3){wide_sign(point.x), wide_sign(point.y), wide_sign(point.z)});
    return gap;
}

/// From a round shape's segment to a point, which is given from the shape's centre. A point on the
/// segment leaves along `fallback`.
WIDE_INLINE Gap segment_to_point(const WideShape *round, Wide3 point, Wide3 fallback) {
    Wide3 axis = round->frame.axis[1];
    Wide3 away =
        add_scaled(point, axis, -wide_clamp(dot(point, axis), -round->half.y, round->half.y));
    Wide distance = length(away);
    Mask apart = wide_greater(distance, COINCIDENT * (1.0f + round->half.y));
    return (Gap){select3(apart, scale(away, wide_invert(distance)), fallback), distance};
}
