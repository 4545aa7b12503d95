#include "server/physics/collision/general/patch.h"

void patch_begin(PointPatch *patch, Vec3 normal, float slop, float reach) {
    ContactFrame frame = contact_frame(normal);
    patch->axes = (Axes){{frame.tangent[0], frame.tangent[1], normal}};
    patch->slop = slop;
    patch->reach = reach;
    patch->is_no_graze = false;
    patch->count = 0;
}

/// Twice the signed area.
static float area(Vec3 a, Vec3 b, Vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// m^2: what a third point adds to a line, where an edge lies along a ridge and their gaps have a
/// kink. It may be beyond the nearest point, or nearer than the line between the two.
static float spread_along(const PatchPoint *chosen, PatchPoint each, float slop) {
    const Vec3 a = chosen[0].point, b = chosen[1].point;
    const float squared = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y),
                along = (each.point.x - a.x) * (b.x - a.x) + (each.point.y - a.y) * (b.y - a.y);
    if (along < 0) return -along;
    const float on_line = chosen[0].gap + (chosen[1].gap - chosen[0].gap) * along / squared;
    return each.gap < on_line - FINE_SLOPS * slop ? float_min(along, squared - along) : 0;
}

/// m^2: how much a point would add to those that are chosen.
static float spread(const PatchPoint *chosen, int count, PatchPoint each, float slop) {
    const Vec3 a = chosen[0].point, point = each.point;
    if (count == 1) return (point.x - a.x) * (point.x - a.x) + (point.y - a.y) * (point.y - a.y);
    const Vec3 b = chosen[1].point;
    if (count == 2) {
        // A point with some area comes first.
        return float_max(fabsf(area(a, b, point)), 0.1f * spread_along(chosen, each, slop));
    }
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
            float added = spread(points, count, points[i], patch->slop),
                  height = patch->slop + float_max(points[i].gap - level, 0);
            float score = added * (1 + tie_score(&points[i]) / (1 + fabsf(tie_score(&points[i]))))
                          / (height * height);
            if (added <= least || score <= most) continue;
            most = score;
            best = i;
        }
        if (best == 0) break;
        swap(&points[count], &points[best]);
        if (count == 1) least = patch->slop * sqrtf(spread(points, 1, points[1], patch->slop));
    }
    patch->count = count;
}
