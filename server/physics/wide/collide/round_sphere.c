#include "server/physics/wide/collide/point.h"

static Gap find_gap(const ShapePair *pair) {
    Gap gap = segment_to_point(&pair->a, pair->offset, pair->a.frame.axis[0]);
    gap.distance = gap.distance - pair->a.radius - pair->b.radius;
    return gap;
}

static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    (void)reach;
    return sphere_patch(pair, gap);
}

const Collider WIDE(round_sphere) = {find_gap, find_patch};
