#include "server/physics/wide/collide/point.h"

static Gap find_gap(const ShapePair *pair) {
    Gap gap = box_to_point(pair->a.half, to_local(&pair->a.frame, pair->offset));
    return (Gap){to_world(&pair->a.frame, gap.normal), gap.distance - pair->b.radius};
}

static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    (void)reach;
    return sphere_patch(pair, gap);
}

const Collider WIDE(box_sphere) = {find_gap, find_patch};
