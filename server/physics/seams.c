#include "server/physics/seams.h"

#include "server/physics/world.h"

/// m: only a point this near to a box's edge can be at a seam.
static const float NEAR_EDGE = 0.02f;

/// In grazes: the widest crack that counts as none.
static const float CRACK = 0.4f;

/// A static box, and a contact with it, in the box's axes.
typedef struct {
    BodyId id;
    const Body *box;
    Vec3 outward;      // the normal, away from the box
    float least_tilt;  // towards a face, for that face to have a part in the contact
    float crack;       // m
} Tile;

static bool contains(const Body *body, Vec3 point) {
    Vec3 local = vec3_abs(quat_unrotate(body->orientation, vec3_sub(point, body->position)));
    return vec3_length(vec3_max(vec3_sub(local, body->half), vec3(0, 0, 0))) <= body->radius;
}

static bool is_buried(const tp_world *world, const Tile *tile, Vec3 local, Ids *found) {
    Vec3 point = vec3_add(tile->box->position, quat_rotate(tile->box->orientation, local));
    if (world->def.has_ground && point.y < 0) return true;
    Bounds bounds = bounds_between(point, point);
    array_clear(found);
    world->kernels->search_tree(&world->broad_phase.tree, &bounds, found);
    for (size_t i = 0; i < found->count; i++) {
        BodyId id = found->items[i];
        if (id != tile->id && world->flags.items[id] & BODY_STATIC
            && contains(&world->bodies.items[id], point))
            return true;
    }
    return false;
}

/// Whether the point is on an edge, and its normal leans out of a face that is buried there.
static bool leans_into_neighbour(const tp_world *world, const Tile *tile, Vec3 point, Ids *found) {
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 half = tile->box->half, depth = vec3_sub(half, vec3_abs(point));
    if ((depth.x < NEAR_EDGE) + (depth.y < NEAR_EDGE) + (depth.z < NEAR_EDGE) < 2) return false;

    float inset = tile->box->graze;
    Vec3 inner = vec3_sub(half, vec3(inset, inset, inset));
    Vec3 inside = vec3_min(vec3_max(point, vec3_negate(inner)), inner);
    for (int i = 0; i < 3; i++) {
        float tilt = vec3_dot(tile->outward, axes[i]);
        Vec3 face = vec3_scale(axes[i], tilt < 0 ? -1 : 1);
        float to_face = vec3_dot(half, axes[i]) - vec3_dot(inside, face);
        if (fabsf(tilt) > tile->least_tilt && to_face < NEAR_EDGE
            && is_buried(world, tile, vec3_add_scaled(inside, face, to_face + tile->crack), found))
            return true;
    }
    return false;
}

bool seams_is_ghost(const tp_world *world, const Contact *contact, const Manifold *manifold,
                    Ids *found) {
    bool a_is_tile = world->flags.items[contact->a] & BODY_STATIC;
    Tile tile = {.id = a_is_tile ? contact->a : contact->b};
    tile.box = &world->bodies.items[tile.id];
    if (!(world->flags.items[tile.id] & BODY_STATIC) || tile.box->radius > 0) return false;

    // A ball that sits in a crack needs both of its edges.
    tile.crack = CRACK * tile.box->graze + 2e-7f * vec3_length(tile.box->position);
    tile.least_tilt =
        tile.crack / world->bodies.items[a_is_tile ? contact->b : contact->a].thickness;
    tile.outward =
        quat_unrotate(tile.box->orientation, vec3_scale(manifold->normal, a_is_tile ? 1 : -1));

    ContactFrame frame = contact_frame(manifold->normal);
    for (int i = 0; i < contact->points; i++) {
        if (manifold->gap[i] == NO_GAP) continue;
        Vec3 point = vec3_add(a_is_tile ? manifold->arm_a : manifold->arm_b,
                              manifold_point(manifold, &frame, i));
        // Points lie on B. Unless a sweep brought them together, A's surface is a gap behind.
        if (a_is_tile && contact->time == 0)
            point = vec3_add_scaled(point, manifold->normal, -manifold->gap[i]);
        if (!leans_into_neighbour(world, &tile, quat_unrotate(tile.box->orientation, point), found))
            return false;
    }
    return true;
}

size_t seams_remove_ghosts(tp_world *world, Contact *contacts, size_t count, Ids *found) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        // An empty manifold hands on no force.
        if (seams_is_ghost(world, &contacts[i], &world->pairs.manifolds.items[contacts[i].slot],
                           found))
            world->pairs.manifolds.items[contacts[i].slot] = (Manifold){0};
        else
            contacts[kept++] = contacts[i];
    }
    return kept;
}
