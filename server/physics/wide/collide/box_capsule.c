#include "server/physics/wide/collide/capsule.h"
#include "server/physics/wide/collide/point.h"

/// The box, and the capsule's segment in the box's axes.
typedef struct {
    Wide3 half, centre, axis;
    Wide half_length;
} Local;

WIDE_INLINE Local localise(const ShapePair *pair) {
    return (Local){pair->a.half, to_local(&pair->a.frame, pair->offset),
                   to_local(&pair->a.frame, pair->b.frame.axis[1]), pair->b.half.y};
}

/// Half the derivative of the squared distance from the box, along the segment.
WIDE_INLINE Wide slope_at(const Local *local, Wide along) {
    Wide3 point = add_scaled(local->centre, local->axis, along);
    return dot(sub(point, min3(max3(point, negate(local->half)), local->half)), local->axis);
}

/// That slope only rises, and is linear between the places where the segment crosses the planes of
/// the faces. So its zero is found exactly between the nearest two.
WIDE_INLINE Wide nearest_along(const Local *local) {
    Wide low = -local->half_length, high = local->half_length;
    Wide low_slope = slope_at(local, low), high_slope = slope_at(local, high);
    Wide3 inverse = invert3(local->axis);
    UNROLLED for (int plane = 0; plane < 6; plane++) {
        int axis = plane / 2;
        Wide level = plane % 2 ? component(local->half, axis) : -component(local->half, axis);
        Wide along = wide_clamp((level - component(local->centre, axis)) * component(inverse, axis),
                                low, high);
        Wide slope = slope_at(local, along);
        Mask falling = wide_less(slope, wide(0));
        low = wide_select(falling, along, low);
        low_slope = wide_select(falling, slope, low_slope);
        high = wide_select(falling, high, along);
        high_slope = wide_select(falling, high_slope, slope);
    }
    Wide share = wide_clamp(-low_slope * wide_invert(high_slope - low_slope), wide(0), wide(1));
    return low + (high - low) * share;
}

/// The separating axis test, for a segment that reaches into the box.
WIDE_INLINE Gap least_penetration(const Local *local) {
    Wide3 faces =
        sub(abs3(local->centre), add_scaled(local->half, abs3(local->axis), local->half_length));
    Gap best = {wide3(0, 1, 0), faces.y};
    gap_replace(&best, wide_greater(faces.x, best.distance), wide3(1, 0, 0), faces.x);
    gap_replace(&best, wide_greater(faces.z, best.distance), wide3(0, 0, 1), faces.z);
    const Wide3 edges[3] = {wide3(1, 0, 0), wide3(0, 1, 0), wide3(0, 0, 1)};
    UNROLLED for (int i = 0; i < 3; i++) {
        Wide3 across = cross(edges[i], local->axis);
        Wide sine = length(across);
        across = scale(across, wide_invert(sine));
        Wide distance = wide_abs(dot(local->centre, across)) - dot(local->half, abs3(across));
        gap_replace(
            &best, mask_and(wide_greater(distance, best.distance), wide_greater(sine, wide(1e-3f))),
            across, distance);
    }
    best.normal = scale(best.normal, wide_sign(dot(best.normal, local->centre)));
    return best;
}

static Gap find_gap(const ShapePair *pair) {
    Local local = localise(pair);
    Gap gap = box_to_point(local.half, add_scaled(local.centre, local.axis, nearest_along(&local)));
    Mask inside = wide_less(gap.distance, HYSTERESIS_SLOPS * pair->slop);
    if (mask_any(inside)) {
        Gap out = least_penetration(&local);
        gap_replace(&gap, inside, out.normal, out.distance);
    }
    return (Gap){to_world(&pair->a.frame, gap.normal), gap.distance - pair->b.radius};
}

/// The stretch of the segment that runs beside the face or edge which the normal leaves.
WIDE_INLINE void find_stretch(const Local *local, Wide3 normal, Wide ends[2]) {
    Wide3 inverse = invert3(local->axis);
    Wide enter = -local->half_length, leave = local->half_length;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        Wide middle = -component(local->centre, axis) * component(inverse, axis);
        Wide span = component(local->half, axis) * wide_abs(component(inverse, axis));
        Mask sideways = wide_less(wide_abs(component(normal, axis)), wide(0.2f));
        Mask crosses = wide_less(wide_abs(middle) - span, local->half_length);
        Mask limits = mask_and(sideways, crosses);
        enter = wide_select(limits, wide_max(enter, middle - span), enter);
        leave = wide_select(limits, wide_min(leave, middle + span), leave);
    }
    ends[0] = enter;
    ends[1] = leave;
}

static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Local local = localise(pair);
    Wide3 normal = to_local(&pair->a.frame, gap->normal);
    Wide along[2], surface = dot(local.half, abs3(normal));
    find_stretch(&local, normal, along);

    // A segment inside the box is measured from the plane through which it leaves.
    Mask inside = wide_less(gap->distance + pair->b.radius, HYSTERESIS_SLOPS * pair->slop);
    SegmentPoint ends[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        Wide3 point = add_scaled(local.centre, local.axis, along[i]);
        Gap own = box_to_point(local.half, point);
        gap_replace(&own, inside, normal, dot(point, normal) - surface);
        ends[i] = (SegmentPoint){
            along[i], {to_world(&pair->a.frame, own.normal), own.distance - pair->b.radius}};
    }
    return capsule_patch(pair, gap, nearest_along(&local), ends, reach);
}

const Collider WIDE(box_capsule) = {find_gap, find_patch};
