#include "server/physics/wide/collide/face.h"
#include "server/physics/wide/collide/reduce.h"

static Gap find_gap(const ShapePair *pair) {
    Wide3 up = wide3(0, 1, 0);
    return (Gap){up, pair->offset.y - shape_extent(&pair->b, up)};
}

/// The corners of the box's lowest face.
static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Face face = box_face(&pair->b, negate(gap->normal));
    Corner corners[4], chosen[MANIFOLD_POINTS];
    UNROLLED for (int i = 0; i < 4; i++) {
        Wide3 signs = wide3(i & 1 ? -1.0f : 1.0f, i & 2 ? -1.0f : 1.0f, 1);
        Wide3 point = to_world(&face.frame, mul(face.half, signs));
        Wide height = pair->offset.y + point.y;
        corners[i] =
            (Corner){point.x, point.z, wide_select(wide_less(height, reach), height, wide(NO_GAP))};
    }
    reduce_polygon(corners, 4, tie_breaker().x, tie_breaker().z, pair->slop, chosen);

    Patch patch;
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        patch.point[i] = (Wide3){chosen[i].x, chosen[i].z - pair->offset.y, chosen[i].y};
        patch.gap[i] = chosen[i].z;
    }
    return patch;
}

const Collider WIDE(ground_box) = {find_gap, find_patch};
