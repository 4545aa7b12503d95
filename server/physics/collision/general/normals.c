#include "server/physics/collision/general/normals.h"

#include "server/physics/collision/general/feature.h"
#include "server/physics/collision/general/sides.h"
#include "server/physics/collision/general/support.h"

/// The cosine below which a normal is taken to come from a triangle's edge, and not its face.
static const float SIDEWAYS = 0.9f;

/// The cosine below which it cannot come from a fold that normals_is_inner takes for flat.
static const float BEYOND_FOLDS = 0.8f;

/// The outward normal of the shape's face that is nearest to `direction`, or zero if it has none.
static Vec3 face_towards(const Convex *convex, Vec3 direction) {
    if (convex->kind == MESH_SHAPE) return triangle_normal(convex, direction);
    if (convex->radius > 0) return vec3(0, 0, 0);
    const ContactFrame frame = contact_frame(direction);
    const Axes axes = {{frame.tangent[0], frame.tangent[1], direction}};
    Feature feature;
    feature_find(&feature, convex, &axes, 1, 0);
    return feature.count > 2 ? axes_to_world(&axes, feature.normal) : vec3(0, 0, 0);
}

/// Takes the normal of one child's face that is most `like` that, if the gap along it is at least
/// `level`.
static bool prefer_face(Candidate *candidate, const Child children[2], int side, Vec3 like,
                        float level) {
    const float sign = side ? -1 : 1;
    const Vec3 face =
        vec3_scale(face_towards(&children[side].convex, vec3_scale(like, sign)), sign);
    if (vec3_dot(face, face) == 0) return false;
    const float gap = convex_gap_along(&children[0].convex, &children[1].convex, face);
    if (gap < level) return false;
    candidate_take_normal(candidate, face, gap);
    return true;
}

/// Whether the surface goes on for `beyond` metres past the edge that the normal comes from, to
/// within that `slope`.
static bool goes_on(const Separation *own, Vec3 face, const Flight *flight, float beyond,
                    float slope) {
    const Vec3 outwards = vec3_normalise_or(
                   vec3_add_scaled(own->normal, face, -vec3_dot(own->normal, face)), face),
               on_edge = vec3_add_scaled(own->point, own->normal, -own->distance);
    return flight_is_near(flight, 0, vec3_add_scaled(on_edge, outwards, beyond), slope * beyond);
}

bool normals_is_inner(const Candidate *candidate, const Child children[2], const Flight *flight) {
    const Separation *own = &candidate->separation;
    if (children[0].convex.kind != MESH_SHAPE) return false;
    const Vec3 face = triangle_normal(&children[0].convex, own->normal);
    return vec3_dot(face, own->normal) < SAME_NORMAL
           && goes_on(own, face, flight, TOUCH_SLOPS * flight->slop, 0.5f);
}

/// Whether the body goes through the surface, which lies all round it, and not just over its
/// border.
static bool is_through(const Candidate *candidate, const Child children[2], const Flight *flight,
                       Vec3 face) {
    return normals_is_inner(candidate, children, flight)
           && goes_on(&candidate->separation, face, flight, 2 * children[1].inner_radius, 0.15f);
}

/// Takes another normal, and keeps its own point.
static void turn_to(Candidate *candidate, Vec3 normal, float gap) {
    candidate->excess = float_max(candidate->separation.distance - gap, 0);
    candidate->separation.normal = normal;
    candidate->separation.distance = gap;
}

/// The triangles round a cut would each leave by the nearest face, and so clamp the body between
/// them, or let it slide in like a knife. Those over its buried end would hold that down.
static bool leave_cut(Candidate *candidate, const Child children[2], const Flight *flight) {
    const Separation *own = &candidate->separation;
    const Side side = side_of_triangle(flight, children, own);
    const bool holds_down = vec3_dot(side.face, own->normal) < (side.is_hidden ? 0 : -SAME_NORMAL);
    // Seen from further off, a crack is no border.
    if (!holds_down && !normals_is_inner(candidate, children, flight)
        && !goes_on(own, side.face, flight, 4 * children[1].inner_radius, 0.5f))
        return false;
    turn_to(candidate, side.face,
            convex_gap_along(&children[0].convex, &children[1].convex, side.face));
    return true;
}

static bool prefer_triangle(Candidate *candidate, const Child children[2], const Flight *flight) {
    if (candidate->is_cut && leave_cut(candidate, children, flight)) return true;
    const Separation *own = &candidate->separation;
    const Convex *triangle = &children[0].convex, *other = &children[1].convex;
    const float slop = flight->slop;
    Vec3 face = triangle_normal(triangle, vec3_sub(other->centre, triangle->centre));
    if (own->distance < -2 * slop && vec3_dot(face, own->normal) < BEYOND_FOLDS)
        face = side_of_triangle(flight, children, own).face;
    const float gap = convex_gap_along(triangle, other, face);
    if (vec3_dot(face, own->normal) > SIDEWAYS && gap > own->distance - HYSTERESIS_SLOPS * slop) {
        turn_to(candidate, face, gap);
        return true;
    }
    // Where two meshes meet, each knows only its own triangles. So any edge may be grazed.
    const float cosine = vec3_dot(face, own->normal);
    const bool grazes = cosine <= SIDEWAYS && gap >= -2 * slop,
               is_sunk = cosine < BEYOND_FOLDS && own->distance < -2 * slop;
    if (!grazes && !(is_sunk && is_through(candidate, children, flight, face))) return false;
    candidate_take_normal(candidate, face, gap);
    return true;
}

void normals_choose(Candidate *candidate, const Child children[2], const Flight *flight,
                    const Touch *first) {
    const bool on_mesh = children[0].convex.kind == MESH_SHAPE;
    if (on_mesh && prefer_triangle(candidate, children, flight)) return;

    // A body that has sunk into one face would catch on the next, where that begins to rise.
    for (int side = 0; first && side < 2; side++)
        if (shape_has_children(flight->side[side].shape)
            && prefer_face(candidate, children, side, first->normal,
                           float_min(first->distance, 0) - CRACK_SLOPS * flight->slop))
            return;

    // Two sharp edges that are side by side have any normal between those of their faces.
    const Separation own = candidate->separation;
    if (!on_mesh && own.is_at_edge && children[0].convex.radius + children[1].convex.radius == 0
        && own.distance > -flight->slop
        && prefer_face(candidate, children, 0, own.normal, own.distance - flight->slop)) {
        candidate->has_other_normal = vec3_dot(own.normal, candidate->separation.normal) < SIDEWAYS;
        candidate->excess = float_max(own.distance - candidate->separation.distance, 0);
    }
}
