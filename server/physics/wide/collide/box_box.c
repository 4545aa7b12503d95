// Two boxes: the separating axis test, then one face clipped to the other along that axis.

#include "server/physics/wide/collide/face.h"
#include "server/physics/wide/collide/reduce.h"

/// Edges whose sine is below this are parallel, and give no axis.
static const float PARALLEL = 1e-3f;

/// The test runs in A's axes, where A's own are trivial.
static Gap find_gap(const ShapePair *pair) {
    const Wide3 half_a = pair->a.half, half_b = pair->b.half;
    const Wide3 offset = to_local(&pair->a.frame, pair->offset);
    Wide3 axis_b[3], size_b[3];
    UNROLLED for (int j = 0; j < 3; j++) {
        axis_b[j] = to_local(&pair->a.frame, pair->b.frame.axis[j]);
        size_b[j] = abs3(axis_b[j]);
    }

    Wide3 extent_b = add_scaled(add_scaled(scale(size_b[0], half_b.x), size_b[1], half_b.y),
                                size_b[2], half_b.z);
    Wide3 faces_a = sub(abs3(offset), add(half_a, extent_b));
    Gap best = {wide3(1, 0, 0), faces_a.x};
    gap_replace(&best, wide_greater(faces_a.y, best.distance), wide3(0, 1, 0), faces_a.y);
    gap_replace(&best, wide_greater(faces_a.z, best.distance), wide3(0, 0, 1), faces_a.z);

    Wide hysteresis = HYSTERESIS_SLOPS * pair->slop, to_beat = best.distance + hysteresis;
    UNROLLED for (int j = 0; j < 3; j++) {
        Wide distance =
            wide_abs(dot(offset, axis_b[j])) - dot(half_a, size_b[j]) - component(half_b, j);
        gap_replace(&best, wide_greater(distance, to_beat), axis_b[j], distance);
        to_beat = wide_max(to_beat, distance);
    }

    to_beat = best.distance + hysteresis;
    Wide rounding = 5e-7f * (dot(abs3(offset), wide3(1, 1, 1)));
    UNROLLED for (int pair_of_edges = 0; pair_of_edges < 9; pair_of_edges++) {
        // The axis is A's edge i across B's edge j; u and v are A's other axes, p and q B's.
        int i = pair_of_edges / 3, u = (i + 1) % 3, v = (i + 2) % 3;
        int j = pair_of_edges % 3, p = (j + 1) % 3, q = (j + 2) % 3;
        Wide along_u = -component(axis_b[j], v), along_v = component(axis_b[j], u);
        Wide sine = wide_sqrt(along_u * along_u + along_v * along_v);
        Wide extents = component(half_a, u) * component(size_b[j], v)
                       + component(half_a, v) * component(size_b[j], u)
                       + component(half_b, p) * component(size_b[q], i)
                       + component(half_b, q) * component(size_b[p], i);
        Wide centres = wide_abs(component(offset, u) * along_u + component(offset, v) * along_v);
        Wide inverse = 1.0f / wide_max(sine, wide(PARALLEL));
        Wide distance = (centres - extents) * inverse;
        Mask wins = mask_and(wide_greater(distance - rounding * inverse, to_beat),
                             wide_greater(sine, wide(PARALLEL)));

        Wide axis[3];
        axis[i] = wide(0);
        axis[u] = along_u * inverse;
        axis[v] = along_v * inverse;
        gap_replace(&best, wins, (Wide3){axis[0], axis[1], axis[2]}, distance);
        to_beat = wide_select(wins, distance, to_beat);
    }
    best.normal = to_world(&pair->a.frame, scale(best.normal, wide_sign(dot(best.normal, offset))));
    return best;
}

/// B's face, cast along the normal onto the plane of A's. Each vector holds its place in that
/// plane, from under B's centre, and as z the distance cast: the gap.
typedef struct {
    Wide3 centre, edge[2];  // a parallelogram, with half edges
    Wide low[2], high[2];   // A's face
} ProjectedFace;

/// Adds the two ends of the part of an edge that lies over A's face.
WIDE_INLINE void clip_edge(const ProjectedFace *face, Wide3 middle, Wide3 half_edge,
                           const Wide inverse[2], Wide slack, Corner ends[2]) {
    Wide enter = wide(-1), leave = wide(1);
    UNROLLED for (int axis = 0; axis < 2; axis++) {
        Wide low = (face->low[axis] - slack - component(middle, axis)) * inverse[axis];
        Wide high = (face->high[axis] + slack - component(middle, axis)) * inverse[axis];
        enter = wide_max(enter, wide_min(low, high));
        leave = wide_min(leave, wide_max(low, high));
    }
    Mask misses = wide_greater(enter, leave);
    ends[0] = add_scaled(middle, half_edge, wide_min(enter, wide(1)));
    ends[1] = add_scaled(middle, half_edge, wide_max(leave, wide(-1)));
    ends[0].z = wide_select(misses, wide(NO_GAP), ends[0].z);
    ends[1].z = wide_select(misses, wide(NO_GAP), ends[1].z);
}

/// The overlap of the two faces has its corners among these twelve: the ends of B's edges, clipped
/// to A's face, and the corners of A's face that lie under B's.
WIDE_INLINE void clip_faces(const ProjectedFace *face, Wide slack, Corner corners[12]) {
    const Wide3 *edge = face->edge;
    UNROLLED for (size_t i = 0; i < 2; i++) {
        Wide inverse[2] = {wide_invert(edge[i].x), wide_invert(edge[i].y)};
        clip_edge(face, add(face->centre, edge[1 - i]), edge[i], inverse, slack, &corners[4 * i]);
        clip_edge(face, sub(face->centre, edge[1 - i]), edge[i], inverse, slack,
                  &corners[4 * i + 2]);
    }
    Wide inverse_area = wide_invert(edge[0].x * edge[1].y - edge[0].y * edge[1].x);
    UNROLLED for (int i = 0; i < 4; i++) {
        Wide x = i & 1 ? face->high[0] : face->low[0], y = i & 2 ? face->high[1] : face->low[1];
        Wide dx = x - face->centre.x, dy = y - face->centre.y;
        Wide s = (dx * edge[1].y - dy * edge[1].x) * inverse_area;
        Wide t = (dy * edge[0].x - dx * edge[0].y) * inverse_area;
        Mask under = wide_less(wide_max(wide_abs(s), wide_abs(t)), wide(1));
        Wide gap = face->centre.z + s * edge[0].z + t * edge[1].z;
        corners[8 + i] = (Corner){x, y, wide_select(under, gap, wide(NO_GAP))};
    }
}

/// Whether the faces overlap by no more than the slop, as when a box slides up to a flush neighbour
/// of the one that it is on.
WIDE_INLINE Mask overlap_is_within_slop(const ProjectedFace *face, Wide slop) {
    Wide3 extent = add(abs3(face->edge[0]), abs3(face->edge[1]));
    Wide3 low = sub(face->centre, extent), high = add(face->centre, extent);
    Wide overlap = wide_min(wide_min(high.x - face->low[0], face->high[0] - low.x),
                            wide_min(high.y - face->low[1], face->high[1] - low.y));
    return wide_less(overlap, slop);
}

/// Casting along the normal makes crossed edges a case of two faces: the crossing is a corner.
static Patch find_patch(const ShapePair *pair, const Gap *gap, Wide reach) {
    Face face_a = box_face(&pair->a, gap->normal), face_b = box_face(&pair->b, negate(gap->normal));
    Wide3 normal = to_local(&face_a.frame, gap->normal),
          offset = to_local(&face_a.frame, pair->offset);
    Wide level = face_a.half.z - offset.z;  // of A's face, from B's centre
    Wide inverse_slope = 1.0f / normal.z;

    Wide3 cast[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        Wide3 v = scale(to_local(&face_a.frame, face_b.frame.axis[i]), component(face_b.half, i));
        Wide distance = (i == 2 ? v.z - level : v.z) * inverse_slope;
        cast[i] = (Wide3){v.x - normal.x * distance, v.y - normal.y * distance, distance};
    }
    ProjectedFace face = {
        .centre = cast[2],
        .edge = {cast[0], cast[1]},
        .low = {-face_a.half.x - offset.x, -face_a.half.y - offset.y},
        .high = {face_a.half.x - offset.x, face_a.half.y - offset.y},
    };

    Corner corners[12], chosen[MANIFOLD_POINTS];
    clip_faces(&face, FINE_SLOPS * pair->slop, corners);
    reach = wide_select(overlap_is_within_slop(&face, pair->slop), wide(-NO_GAP), reach);
    UNROLLED for (int i = 0; i < 12; i++) corners[i].z =
        wide_select(wide_less(corners[i].z, reach), corners[i].z, wide(NO_GAP));
    Wide3 tie = to_local(&face_a.frame, tie_breaker());
    reduce_polygon(corners, 12, tie.x, tie.y, pair->slop, chosen);

    Patch patch;
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Wide3 on_a = {chosen[i].x, chosen[i].y, level};
        patch.point[i] = to_world(&face_a.frame, add_scaled(on_a, normal, chosen[i].z));
        patch.gap[i] = chosen[i].z;
    }
    return patch;
}

const Collider WIDE(box_box) = {find_gap, find_patch};
