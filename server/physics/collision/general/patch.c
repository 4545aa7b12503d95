#include "server/physics/collision/general/patch.h"

void patch_begin(PointPatch *patch, Vec3 normal, float slop, float reach) {
    ContactFrame frame = contact_frame(normal);
    patch->axes = (Axes){{frame.tangent[0], frame.tangent[1], normal}};
    patch->slop = slop;
    patch->reach = reach;
    patch->is_hit = false;
    patch->count = 0;
}

/// Twice the signed area.
static float area(Vec3 a, Vec3 b, Vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// m^2: how much a point would add to those that are chosen.
static float spread(const PatchPoint *chosen, int count, Vec3 point) {
    const Vec3 a = chosen[0].point;
    if (count == 1) return (point.x - a.x) * (point.x - a.x) + (point.y - a.y) * (point.y - a.y);
    const Vec3 b = chosen[1].point;
    if (count == 2) return fabsf(area(a, b, point));
    const Vec3 c = chosen[2].point;
    const float outwards = area(a, b, c) < 0 ? 1 : -1;
    return float_max(float_max(outwards * area(a, b, point), outwards * area(b, c, point)),
                     outwards * area(c, a, point));
}

static float tie_score(const PatchPoint *each) {
    return TIE_X * each->point.x + TIE_Y * each->point.y;
}

static void swap(PatchPoint *a, PatchPoint *b) {
    PatchPoint first = *a;
    *a = *b;
    *b = first;
}

/// The points need not lie in a plane, so one counts for less the further it is from touching.
void patch_reduce(PointPatch *patch) {
    PatchPoint *points = patch->points;
    if (patch->count < 2) return;
    float nearest = points[0].gap;
    for (int i = 1; i < patch->count; i++) nearest = float_min(nearest, points[i].gap);
    for (int i = 1; i < patch->count; i++) {
        bool is_level = points[i].gap < nearest + HYSTERESIS_SLOPS * patch->slop;
        if (points[i].gap < points[0].gap - HYSTERESIS_SLOPS * patch->slop
            || (is_level
                && tie_score(&points[i]) - points[i].gap > tie_score(points) - points[0].gap))
            swap(&points[0], &points[i]);
    }

    const float level = float_max(nearest, 0);
    float least = patch->slop * patch->slop;
    int count = 1;
    for (; count < MANIFOLD_POINTS && count < patch->count; count++) {
        int best = 0;
        float most = 0;
        for (int i = count; i < patch->count; i++) {
            float added = spread(points, count, points[i].point),
                  height = patch->slop + float_max(points[i].gap - level, 0);
            float score = added * (1 + tie_score(&points[i]) / (1 + fabsf(tie_score(&points[i]))))
                          / (height * height);
            if (added <= least || score <= most) continue;
            most = score;
            best = i;
        }
        if (best == 0) break;
        swap(&points[count], &points[best]);
        if (count == 1) least = patch->slop * sqrtf(spread(points, 1, points[1].point));
    }
    patch->count = count;
}
