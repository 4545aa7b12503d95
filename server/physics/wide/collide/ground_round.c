#include "server/physics/wide/collide/collider.h"

static Gap find_gap(const ShapePair *pair) {
    Wide drop = wide_abs(pair->b.frame.axis[1].y) * pair->b.half.y + pair->b.radius;
    return (Gap){wide3(0, 1, 0), pair->offset.y - drop};
}

/// A point under each cap, the lower first.
static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Wide3 axis = pair->b.frame.axis[1], under = scale(gap->normal, -pair->b.radius);
    Wide3 upper_cap = scale(axis, wide_sign(axis.y) * pair->b.half.y);

    Patch patch = patch_of_one(sub(under, upper_cap), gap->distance);
    patch.point[1] = add(under, upper_cap);
    Wide height = pair->offset.y + patch.point[1].y;
    Mask used = mask_and(wide_positive(pair->b.half.y), wide_less(height, reach));
    patch.gap[1] = wide_select(used, height, wide(NO_GAP));
    return patch;
}

const Collider WIDE(ground_round) = {find_gap, find_patch};
