#include "server/physics/collision/inner_edges.h"

#include "server/physics/collision/casts.h"
#include "server/physics/dynamics/filters.h"

/// A static box, and a contact with it, in the box's axes.
typedef struct {
    BodyId id, slider;
    const Body *box;
    Vec3 outward;      // the normal, away from the box
    float least_tilt;  // towards a face, for that face to have a part in the contact
    float crack;       // m
} StaticBox;

static bool is_buried(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                      const StaticBox *fixed, Vec3 local, Ids *found) {
    Vec3 point = vec3_add(fixed->box->position, quat_rotate(fixed->box->orientation, local));
    if (step->settings.has_ground && point.y < 0
        && bodies_may_collide(bodies, GROUND, fixed->slider))
        return true;
    Bounds bounds = bounds_between(point, point);
    array_clear(found);
    step->collision->search_tree(&broad_phase->tree, &bounds, found);
    for (size_t i = 0; i < found->count; i++) {
        BodyId id = found->items[i];
        if (id != fixed->id && bodies->flags.items[id] & MOTION_STATIC
            && solid_contains((Solid){&bodies->items[id], bodies_shape(bodies, id)}, point)
            && bodies_may_collide(bodies, id, fixed->slider))
            return true;
    }
    return false;
}

/// Whether the point is on an edge, and its normal leans out of a face that is buried there.
static bool leans_into_neighbour(const BroadPhase *broad_phase, const Step *step,
                                 const Bodies *bodies, const StaticBox *fixed, Vec3 point,
                                 Ids *found) {
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 half = fixed->box->half, depth = vec3_sub(half, vec3_abs(point));
    if ((depth.x < INNER_EDGE_REACH) + (depth.y < INNER_EDGE_REACH) + (depth.z < INNER_EDGE_REACH)
        < 2)
        return false;

    float inset = fixed->box->slop;
    Vec3 inner = vec3_sub(half, vec3(inset, inset, inset));
    Vec3 inside = vec3_min(vec3_max(point, vec3_negate(inner)), inner);
    for (int i = 0; i < 3; i++) {
        float tilt = vec3_dot(fixed->outward, axes[i]);
        Vec3 face = vec3_scale(axes[i], tilt < 0 ? -1 : 1);
        float to_face = vec3_dot(half, axes[i]) - vec3_dot(inside, face);
        if (fabsf(tilt) > fixed->least_tilt && to_face < INNER_EDGE_REACH
            && is_buried(broad_phase, step, bodies, fixed,
                         vec3_add_scaled(inside, face, to_face + fixed->crack), found))
            return true;
    }
    return false;
}

bool inner_edges_is_ghost(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                          const Contact *contact, const Manifold *manifold, Ids *found) {
    bool a_is_static = bodies->flags.items[contact->a] & MOTION_STATIC;
    StaticBox fixed = {.id = a_is_static ? contact->a : contact->b,
                       .slider = a_is_static ? contact->b : contact->a};
    fixed.box = &bodies->items[fixed.id];
    if (!(bodies->flags.items[fixed.id] & MOTION_STATIC)
        || bodies_shape(bodies, fixed.id)->kind != BOX_SHAPE)
        return false;

    // A ball that sits in a crack needs both of its edges.
    fixed.crack = CRACK_SLOPS * fixed.box->slop + 2e-7f * vec3_length(fixed.box->position);
    fixed.least_tilt = fixed.crack / bodies->items[fixed.slider].inner_radius;
    fixed.outward =
        quat_unrotate(fixed.box->orientation, vec3_scale(manifold->normal, a_is_static ? 1 : -1));

    ContactFrame frame = contact_frame(manifold->normal);
    for (int i = 0; i < contact->points; i++) {
        if (manifold->gap[i] == NO_GAP) continue;
        Vec3 point = vec3_add(a_is_static ? manifold->arm_a : manifold->arm_b,
                              manifold_point(manifold, &frame, i));
        // Points lie on B. Unless a sweep brought them together, A's surface is a gap behind.
        if (a_is_static && contact->time == 0)
            point = vec3_add_scaled(point, manifold->normal, -manifold->gap[i]);
        if (!leans_into_neighbour(broad_phase, step, bodies, &fixed,
                                  quat_unrotate(fixed.box->orientation, point), found))
            return false;
    }
    return true;
}

size_t inner_edges_remove_ghosts(const BroadPhase *broad_phase, const Step *step,
                                 const Bodies *bodies, Manifold *manifolds, Contact *contacts,
                                 size_t count, Ids *found) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        // An empty manifold hands on no force.
        if (inner_edges_is_ghost(broad_phase, step, bodies, &contacts[i],
                                 &manifolds[contacts[i].slot], found))
            manifolds[contacts[i].slot] = (Manifold){0};
        else
            contacts[kept++] = contacts[i];
    }
    return kept;
}
