// Picks the four corners that best stand for a convex polygon of contact.
//
// The choice, and its order, follow from world geometry alone. So a box behaves the same whichever
// of its faces it has rolled onto.
#pragma once

#include "server/physics/wide/collide/collider.h"

/// A corner of the polygon: x and y in its plane, and its gap, or NO_GAP, as z.
typedef Wide3 Corner;

/// Among corners that are level to within this slope, the one furthest this way comes first.
/// Its direction is arbitrary, and unlikely to be square to any edge.
WIDE_INLINE Wide3 tie_breaker(void) {
    return wide3(0.00137f, 0.00103f, 0.00059f);
}

typedef struct {
    Corner corner;
    Wide score;
} Choice;

/// A corner that is not in use loses, since its gap outweighs any score.
WIDE_INLINE void consider(Choice *best, Corner corner, Wide score) {
    best->corner = select3(wide_greater(score, best->score), corner, best->corner);
    best->score = wide_max(score, best->score);
}

/// A line through two corners, which gives twice the signed area of a triangle on it.
typedef struct {
    Wide x, y, constant;
} Line;

WIDE_INLINE Line line_through(Corner from, Corner to, Wide side) {
    Wide x = (from.y - to.y) * side, y = (to.x - from.x) * side;
    return (Line){x, y, x * from.x + y * from.y};
}

WIDE_INLINE Wide area_beside(Line line, Corner corner) {
    return line.x * corner.x + line.y * corner.y - line.constant;
}

/// Chooses the nearest corner, the one furthest from it, and the two that add the most area.
/// `tie_x` and `tie_y` are tie_breaker in the plane; points closer than `apart` are one point.
WIDE_INLINE void reduce_polygon(const Corner *corners, int count, Wide tie_x, Wide tie_y,
                                Wide apart, Corner chosen[MANIFOLD_POINTS]) {
    const Corner none = wide3(0, 0, NO_GAP);
    Choice first = {none, wide(-0.5f * NO_GAP)};
    UNROLLED for (int i = 0; i < count; i++)
        consider(&first, corners[i], tie_x * corners[i].x + tie_y * corners[i].y - corners[i].z);

    Choice second = {none, apart * apart};
    UNROLLED for (int i = 0; i < count; i++) {
        Wide x = corners[i].x - first.corner.x, y = corners[i].y - first.corner.y;
        consider(&second, corners[i],
                 wide_if(wide_less(corners[i].z, wide(NO_GAP)), x * x + y * y));
    }

    Wide least_area = apart * wide_sqrt(second.score);
    Line base = line_through(first.corner, second.corner, wide(1));
    Choice third = {none, least_area};
    UNROLLED for (int i = 0; i < count; i++) consider(
        &third, corners[i],
        wide_if(wide_less(corners[i].z, wide(NO_GAP)), wide_abs(area_beside(base, corners[i]))));

    Wide outward = -wide_sign(area_beside(base, third.corner));
    Line sides[3] = {line_through(first.corner, second.corner, outward),
                     line_through(second.corner, third.corner, outward),
                     line_through(third.corner, first.corner, outward)};
    Choice fourth = {none,
                     wide_select(wide_less(third.corner.z, wide(NO_GAP)), least_area, wide(1e30f))};
    UNROLLED for (int i = 0; i < count; i++) {
        Wide added =
            wide_max(wide_max(area_beside(sides[0], corners[i]), area_beside(sides[1], corners[i])),
                     area_beside(sides[2], corners[i]));
        consider(&fourth, corners[i], wide_if(wide_less(corners[i].z, wide(NO_GAP)), added));
    }

    // The last two lie on either side of the first diagonal, and in a rectangle they tie.
    Wide lead =
        tie_x * (fourth.corner.x - third.corner.x) + tie_y * (fourth.corner.y - third.corner.y);
    Mask swap = mask_and(wide_positive(lead), wide_less(fourth.corner.z, wide(NO_GAP)));
    chosen[0] = first.corner;
    chosen[1] = second.corner;
    chosen[2] = select3(swap, fourth.corner, third.corner);
    chosen[3] = select3(swap, third.corner, fourth.corner);
}
