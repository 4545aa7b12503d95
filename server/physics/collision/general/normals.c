#include "server/physics/collision/general/normals.h"

#include "server/physics/collision/general/feature.h"
#include "server/physics/collision/general/support.h"

/// The cosine below which a normal is taken to come from a triangle's edge, and not its face.
static const float SIDEWAYS = 0.9f;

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

/// Whether to leave one triangle sideways would only lead further into others of the same surface.
static bool is_inner(const Candidate *candidate, Vec3 face, const Flight *flight,
                     const Candidates *all) {
    const Separation *own = &candidate->separation;
    for (const Candidate *other = all->items; other < all->items + all->count; other++) {
        if (other->separation.distance > 0) continue;
        Child children[2];
        flight_children(flight, other->ids, children);
        if (convex_gap_along(&children[0].convex, &children[1].convex, own->normal)
                < own->distance - flight->slop
            && vec3_dot(triangle_normal(&children[0].convex, face), face) > SIDEWAYS)
            return true;
    }
    return false;
}

static bool prefer_triangle(Candidate *candidate, const Child children[2], const Flight *flight,
                            const Candidates *all) {
    Separation *own = &candidate->separation;
    const Convex *triangle = &children[0].convex, *other = &children[1].convex;
    const Vec3 face = triangle_normal(triangle, vec3_sub(other->centre, triangle->centre));
    const float gap = convex_gap_along(triangle, other, face), slop = flight->slop;
    if (vec3_dot(face, own->normal) > SIDEWAYS && gap > own->distance - HYSTERESIS_SLOPS * slop) {
        own->normal = face;
        own->distance = gap;
        return true;
    }
    // Where two meshes meet, each knows only its own triangles.
    if ((vec3_dot(face, own->normal) > SIDEWAYS || gap < -2 * slop)
        && !(own->distance < -DEEP_SLOPS * slop && is_inner(candidate, face, flight, all)))
        return false;
    candidate_take_normal(candidate, face, gap);
    return true;
}

void normals_choose(Candidate *candidate, const Child children[2], const Flight *flight,
                    const Candidates *all, const Touch *first) {
    const bool on_mesh = children[0].convex.kind == MESH_SHAPE;
    if (on_mesh && prefer_triangle(candidate, children, flight, all)) return;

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
        && prefer_face(candidate, children, 0, own.normal, own.distance - flight->slop))
        candidate->has_other_normal = vec3_dot(own.normal, candidate->separation.normal) < SIDEWAYS;
}
