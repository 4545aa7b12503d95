// The patch of a capsule, B, against any shape.
#pragma once

#include "server/physics/wide/collide/collider.h"

/// A place along the capsule's segment, in metres from its centre, with the gap from A there.
typedef struct {
    Wide along;
    Gap gap;
} SegmentPoint;

/// `ends` bound the stretch that runs beside A. A capsule that lies along it rests on those two;
/// one that crosses it rests on the nearest point.
WIDE_INLINE Patch capsule_patch(const ShapePair *pair, const Gap *gap, Wide nearest,
                                const SegmentPoint ends[2], Wide reach) {
    Wide end_gap[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        Mask faces_along =
            wide_greater(dot(ends[i].gap.normal, gap->normal), wide(CAPSULE_END_COSINE));
        Mask used = mask_and(faces_along, wide_less(ends[i].gap.distance, reach));
        end_gap[i] = wide_select(used, ends[i].gap.distance, wide(NO_GAP));
    }
    Mask swap = wide_less(end_gap[1], end_gap[0]);
    Wide low = wide_select(swap, ends[1].along, ends[0].along),
         low_gap = wide_min(end_gap[0], end_gap[1]);
    Wide high = wide_select(swap, ends[0].along, ends[1].along),
         high_gap = wide_max(end_gap[0], end_gap[1]);
    high_gap = wide_select(wide_less(wide_abs(high - low), pair->slop), wide(NO_GAP), high_gap);

    Mask lies = wide_less(low_gap, gap->distance + HYSTERESIS_SLOPS * pair->slop);
    Wide along[3] = {wide_select(lies, low, nearest), wide_select(lies, high, low), high};
    Wide gaps[3] = {wide_select(lies, low_gap, gap->distance), wide_select(lies, high_gap, low_gap),
                    wide_select(lies, wide(NO_GAP), high_gap)};

    Wide3 under = scale(gap->normal, -pair->b.radius);
    Patch patch = patch_of_one(under, wide(NO_GAP));
    UNROLLED for (int i = 0; i < 3; i++) {
        patch.point[i] = add_scaled(under, pair->b.frame.axis[1], along[i]);
        patch.gap[i] = gaps[i];
    }
    return patch;
}
