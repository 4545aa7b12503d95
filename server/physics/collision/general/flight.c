#include "server/physics/collision/general/flight.h"

#include "server/physics/collision/general/separation.h"
#include "server/physics/collision/general/support.h"
#include "server/physics/convert.h"
#include "server/physics/dynamics/free_rotation.h"
#include "server/physics/geometry/compound.h"
#include "server/physics/geometry/mesh.h"

static void orient(FlyingBody *side) {
    const Shape *shape = side->shape;
    if (!shape_has_children(shape)) {
        side->axes = axes_from_quat(side->orientation);
        return;
    }
    side->axes = axes_from_quat(quat_mul(side->orientation, quat_conjugate(shape->axes)));
    side->origin =
        vec3_sub(vec3_sub(shape->centre, shape->offset), axes_to_local(&side->axes, side->centre));
}

static void begin_side(FlyingBody *side, const Body *body, const Shape *shape, Vec3 centre) {
    side->body = body;
    side->shape = shape;
    side->centre = centre;
    side->orientation = body->orientation;
    side->angular_velocity = body->angular_velocity;
    orient(side);
}

void flight_begin(Flight *flight, const Body *a, const Shape *shape_a, const Body *b,
                  const Shape *shape_b, float seconds) {
    begin_side(&flight->side[0], a, shape_a,
               vec3_add(vec3_sub(a->position, b->position), vec3_sub(a->remainder, b->remainder)));
    begin_side(&flight->side[1], b, shape_b, vec3(0, 0, 0));
    flight->velocity = vec3_sub(vec3_add(b->velocity, b->midpoint_delta),
                                vec3_add(a->velocity, a->midpoint_delta));
    flight->seconds = seconds;
    flight->margin = a->margin + b->margin;
    flight->slop = float_min(a->slop, b->slop);
}

void flight_advance(Flight *flight, float time) {
    flight->seconds -= time;
    flight->side[0].centre = vec3_add_scaled(flight->side[0].centre, flight->velocity, -time);
    for (FlyingBody *side = flight->side; side < flight->side + 2; side++) {
        // A kinematic body's spin is constant, as a ball's is.
        Vec3 inverse = side->body->inverse_mass > 0 ? side->body->inverse_inertia : vec3(1, 1, 1);
        if (side->shape->kind != SPHERE_SHAPE)
            rotate_freely(&side->orientation, &side->angular_velocity, inverse, time);
        orient(side);
    }
}

static Vec3 from_geometry(const FlyingBody *side, Vec3 point) {
    return axes_to_world(&side->axes, vec3_sub(point, side->origin));
}

static void make_triangle(Child *child, const FlyingBody *side, uint32_t id) {
    const Mesh *mesh = shape_mesh(side->shape);
    Convex *convex = &child->convex;
    float furthest = 0;
    for (int i = 0; i < 3; i++) {
        convex->corners[i] =
            from_geometry(side, vec3_from_public(mesh->vertices[mesh->triangles[id].vertex[i]]));
        Vec3 arm = vec3_sub(convex->corners[i], side->centre);
        furthest = float_max(furthest, vec3_dot(arm, arm));
    }
    convex->centre = convex->corners[0];
    child->outer_radius = sqrtf(furthest);
}

static void make_part(Child *child, const FlyingBody *side, uint32_t id) {
    const Part *part = &shape_compound(side->shape)->parts[id];
    const Axes turn = axes_from_quat(part->pose.orientation);
    child->convex =
        (Convex){.kind = part->shape.kind,
                 .centre = from_geometry(side, part->pose.position),
                 .half = part->shape.half,
                 .radius = part->shape.radius,
                 .hull = part->shape.kind == HULL_SHAPE ? shape_hull(&part->shape) : NULL};
    for (int i = 0; i < 3; i++)
        child->convex.axes.axis[i] = axes_to_world(&side->axes, turn.axis[i]);
    child->inner_radius = part->shape.inner_radius;
    child->outer_radius = vec3_distance(child->convex.centre, side->centre)
                          + part->shape.outer_radius - part->shape.radius;
    if (part->friction >= 0) child->friction = part->friction;
    if (part->restitution >= 0) child->restitution = part->restitution;
}

static void make_child(Child *child, const FlyingBody *side, uint32_t id) {
    const Body *body = side->body;
    const ShapeType kind = side->shape->kind;
    *child = (Child){.convex = {.kind = kind,
                                .centre = side->centre,
                                .axes = side->axes,
                                .half = body->half,
                                .radius = body->radius,
                                .hull = kind == HULL_SHAPE ? shape_hull(side->shape) : NULL},
                     .inner_radius = body->inner_radius,
                     .outer_radius = body->core_radius,
                     .spin = side->angular_velocity,
                     .friction = body->friction,
                     .restitution = body->restitution};
    if (kind == MESH_SHAPE) make_triangle(child, side, id);
    if (kind == COMPOUND_SHAPE) make_part(child, side, id);
    if (kind == CYLINDER_SHAPE || kind == CAPSULE_SHAPE)
        child->spin = vec3_add_scaled(child->spin, side->axes.axis[1],
                                      -vec3_dot(child->spin, side->axes.axis[1]));
}

void flight_children(const Flight *flight, ChildIds ids, Child children[2]) {
    for (int i = 0; i < 2; i++) make_child(&children[i], &flight->side[i], ids.id[i]);
}

// ---- Finding the children that are near each other ----

static const Bvh *tree_of(const Shape *shape) {
    return shape->kind == MESH_SHAPE ? &shape_mesh(shape)->bvh : &shape_compound(shape)->bvh;
}

static bool is_within(const Flight *flight, const Convex *convex, Vec3 point, float distance) {
    const Convex dot = {.kind = SPHERE_SHAPE, .centre = point};
    const SeparationGoal goal = {flight->slop, INFINITY, distance, false};
    return convex_separation(convex, &dot, goal, &(SeparationCache){0}).distance < distance;
}

/// Over the children that may be within `distance` metres of a line.
static BvhWalk walk_line(const FlyingBody *side, Vec3 from, Vec3 way, float distance) {
    return bvh_walk(tree_of(side->shape), vec3_add(side->origin, axes_to_local(&side->axes, from)),
                    vec3(distance, distance, distance), axes_to_local(&side->axes, way));
}

static bool has_child(const Shape *shape, uint32_t id) {
    return shape->kind == MESH_SHAPE || compound_has_part(shape_compound(shape), id);
}

bool flight_is_near(const Flight *flight, int which, Vec3 point, float distance) {
    const FlyingBody *side = &flight->side[which];
    BvhWalk walk = walk_line(side, point, vec3(0, 0, 0), distance);
    for (uint32_t id; bvh_next(&walk, &id);) {
        if (!has_child(side->shape, id)) continue;
        Child child;
        make_child(&child, side, id);
        if (is_within(flight, &child.convex, point, distance)) return true;
    }
    return false;
}

bool flight_crosses_mesh(const Flight *flight, Vec3 from, Vec3 to, MeshCrossing *crossing) {
    const Vec3 way = vec3_sub(to, from);
    const float crack = FINE_SLOPS * flight->slop;
    BvhWalk walk = walk_line(&flight->side[0], from, way, crack);
    for (uint32_t id; bvh_next(&walk, &id);) {
        Child triangle;
        make_child(&triangle, &flight->side[0], id);
        const Vec3 face = triangle_normal(&triangle.convex, vec3_negate(way));
        const float height = vec3_dot(vec3_sub(from, triangle.convex.centre), face),
                    fall = -vec3_dot(way, face);
        if (height < 0 || height >= walk.reach * fall) continue;
        const Vec3 point = vec3_add_scaled(from, way, height / fall);
        if (!is_within(flight, &triangle.convex, point, crack)) continue;
        walk.reach = height / fall;
        *crossing = (MeshCrossing){point, face};
    }
    return walk.reach < 1;
}

typedef struct {
    float low[3], high[3];
} Extents;

/// Along the side's axes, from B's centre.
static Extents extents_of(const Convex *convex, const FlyingBody *side) {
    Extents extents;
    for (int i = 0; i < 3; i++) {
        const Vec3 axis = side->axes.axis[i];
        extents.low[i] =
            vec3_dot(convex_support(convex, vec3_negate(axis)).point, axis) - convex->radius;
        extents.high[i] = vec3_dot(convex_support(convex, axis).point, axis) + convex->radius;
    }
    return extents;
}

/// A box that holds the whole of a compound or a mesh.
static Convex hull_box(const FlyingBody *side) {
    return (Convex){.kind = BOX_SHAPE,
                    .centre = side->centre,
                    .axes = axes_from_quat(side->orientation),
                    .half = side->body->half};
}

/// Of the part of the side that lies below the height `level`.
static Extents extents_below(float level, const FlyingBody *side) {
    const Convex box = hull_box(side);
    Extents extents = extents_of(&box, side);
    float lowest = 0;
    for (int i = 0; i < 3; i++)
        lowest += float_min(extents.low[i] * side->axes.axis[i].y,
                            extents.high[i] * side->axes.axis[i].y);
    for (int i = 0; i < 3; i++) {
        float rise = side->axes.axis[i].y, room = float_max(level - lowest, 0);
        if (room >= fabsf(rise) * (extents.high[i] - extents.low[i])) continue;
        if (rise > 0) extents.high[i] = extents.low[i] + room / rise;
        if (rise < 0) extents.low[i] = extents.high[i] + room / rise;
    }
    return extents;
}

/// Walks the tree of one side, for what a child of the other may come near.
static void begin_tree_walk(ChildWalk *walk, int which, const Child *other) {
    const Flight *flight = walk->flight;
    const FlyingBody *side = &flight->side[which];
    Vec3 move = vec3_scale(flight->velocity, which ? -flight->seconds : flight->seconds);
    float turn = vec3_length(side->angular_velocity) * flight->seconds;
    float grown = walk->margin + float_min(turn, 2) * side->body->core_radius
                  + float_min(child_tip_speed(other) * flight->seconds, 2 * other->outer_radius);
    Extents extents;
    if (other->convex.kind == PLANE_SHAPE) {
        extents = extents_below(other->convex.centre.y + float_max(move.y, 0) + grown, side);
        move = vec3(0, 0, 0);
        grown = flight->slop;
    } else {
        extents = extents_of(&other->convex, side);
    }
    Vec3 low = vec3(extents.low[0], extents.low[1], extents.low[2]),
         half = vec3_scale(vec3_sub(vec3(extents.high[0], extents.high[1], extents.high[2]), low),
                           0.5f);
    walk->walk[which] =
        bvh_walk(tree_of(side->shape), vec3_add(side->origin, vec3_add(low, half)),
                 vec3_add(half, vec3(grown, grown, grown)), axes_to_local(&side->axes, move));
}

static bool next_child(ChildWalk *walk, int which) {
    const Shape *shape = walk->flight->side[which].shape;
    if (!walk->has_more[which]) return false;
    walk->has_more[which] = false;
    if (!shape_has_children(shape)) return true;
    for (uint32_t *id = &walk->ids.id[which]; bvh_next(&walk->walk[which], id);)
        if (has_child(shape, *id)) return walk->has_more[which] = true;
    return false;
}

void child_walk_begin(ChildWalk *walk, const Flight *flight, float margin) {
    const FlyingBody *a = &flight->side[0];
    walk->flight = flight;
    walk->margin = margin;
    walk->has_more[0] = false;
    walk->has_more[1] = true;
    walk->ids = (ChildIds){0};
    if (!shape_has_children(flight->side[1].shape)) return;
    Child whole = {.outer_radius = a->body->core_radius, .spin = a->angular_velocity};
    if (shape_has_children(a->shape))
        whole.convex = hull_box(a);
    else
        make_child(&whole, a, 0);
    begin_tree_walk(walk, 1, &whole);
}

bool child_walk_next(ChildWalk *walk, ChildIds *ids) {
    const Flight *flight = walk->flight;
    while (!next_child(walk, 0)) {
        if (!next_child(walk, 1)) return false;
        walk->has_more[0] = true;
        if (!shape_has_children(flight->side[0].shape)) continue;
        Child child;
        make_child(&child, &flight->side[1], walk->ids.id[1]);
        begin_tree_walk(walk, 0, &child);
    }
    *ids = walk->ids;
    return true;
}
