// Casts, overlaps and blasts. Each tries a shape against the bodies that the tree finds near it.

#include "server/physics/api/backends.h"
#include "server/physics/api/world.h"
#include "server/physics/collision/casts.h"
#include "server/physics/dynamics/limit.h"

/// m: how close a cast comes to the surface that it hits.
static const float CAST_TOLERANCE = 2e-5f;

/// m: a long cast searches the tree a stretch at a time, and stops at the first with a hit.
static const float FIRST_STRETCH = 4;

/// m: further than any two points of bodies in the world are apart.
static const float FARTHEST = 8 * TP_WORLD_EXTENT;

/// One lane is all that a query needs.
static const CollisionKernels *scalar_kernels(void) {
    return &kernels_for(TP_SIMD_PORTABLE)->collision;
}

/// A query's size is in its body, so this serves for any ball.
static const Shape BALL = {.kind = SPHERE_SHAPE};

static Body make_ball(Vec3 position, float radius) {
    // With some radius, a point on a surface counts as inside it.
    return (Body){.position = position,
                  .orientation = quat_identity(),
                  .radius = float_max(radius, 1e-9f),
                  .margin = 1e-3f,
                  .slop = LINEAR_SLOP};
}

/// Over the bodies near the query's path through one step.
static TreeWalk walk_near(const tp_world *world, const Body *query) {
    const BodyId first = 0;
    Bounds path;
    scalar_kernels()->bound_paths(&world->step, query, &first, 1, false, &path);
    return tree_walk(&world->broad_phase.tree, path);
}

static bool sees(const tp_query_filter *filter, const Bodies *bodies, BodyId id) {
    return (filter->mask == 0 || filter->mask & bodies->extras.items[id].filter.category)
           && (filter->sensors || !(bodies->flags.items[id] & BODY_SENSOR))
           && (id == GROUND || id != bodies_find(bodies, filter->ignore));
}

/// Returns GROUND when the filter sees no more.
static BodyId next_near(const tp_world *world, TreeWalk *walk, const tp_query_filter *filter) {
    for (BodyId id; world->step.collision->walk_tree(&world->broad_phase.tree, walk, &id);)
        if (sees(filter, &world->bodies, id)) return id;
    return GROUND;
}

/// The normal is from the body, which is held still, to the query. A distance of over `range`
/// metres may be overstated.
static CastResult cast_against(const tp_world *world, BodyId id, Solid query, float range) {
    Body still = world->bodies.items[id];
    still.velocity = still.angular_velocity = still.midpoint_delta = vec3(0, 0, 0);
    const Step step = {.seconds = world->step.seconds, .collision = scalar_kernels()};
    return cast_solids(&step, (Solid){&still, bodies_shape(&world->bodies, id)}, query,
                       (CastGoal){.tolerance = CAST_TOLERANCE, .range = range});
}

/// Casts the ball through one step, and returns whether it hit.
static bool cast_stretch(const tp_world *world, const Body *ball, const tp_query_filter *filter,
                         tp_hit *hit) {
    CastResult best = {.time = NEVER};
    BodyId best_id = GROUND;
    if (world->step.settings.has_ground && sees(filter, &world->bodies, GROUND))
        best = cast_against(world, GROUND, (Solid){ball, &BALL}, 0);
    TreeWalk walk = walk_near(world, ball);
    for (BodyId id; (id = next_near(world, &walk, filter)) != GROUND;) {
        CastResult result = cast_against(world, id, (Solid){ball, &BALL}, 0);
        if (result.time > best.time || (result.time == best.time && id > best_id)) continue;
        best = result;
        best_id = id;
    }
    if (best.time == NEVER) return false;
    Vec3 centre = vec3_add_scaled(ball->position, ball->velocity, best.time);
    *hit = (tp_hit){
        .body = bodies_handle(&world->bodies, best_id),
        .user_data = world->bodies.items[best_id].user_data,
        .distance = best.time * vec3_length(ball->velocity),
        .point =
            vec3_to_public(vec3_add_scaled(centre, best.normal, -ball->radius - best.distance)),
        .normal = vec3_to_public(best.normal),
    };
    return true;
}

static bool is_near_world(Vec3 point) {
    return vec3_length(point) <= FARTHEST;
}

bool tp_world_cast_sphere_with(const tp_world *world, tp_vec3 origin, float radius,
                               tp_vec3 direction, float range, tp_query_filter filter,
                               tp_hit *hit) {
    Vec3 start = vec3_from_public(origin), way = vec3_direction(vec3_from_public(direction));
    if (!is_near_world(start) || vec3_dot(way, way) == 0
        || !(radius >= 0 && radius <= FARTHEST && range >= 0))
        return false;
    range = float_min(range, 2 * FARTHEST);

    bool has_hit = false;
    float done = 0;
    do {
        float stretch = float_min(FIRST_STRETCH + 0.25f * done, range - done);
        Body ball = make_ball(vec3_add_scaled(start, way, done), radius);
        ball.velocity = vec3_scale(way, stretch * world->step.rate);
        has_hit = cast_stretch(world, &ball, &filter, hit);
        if (has_hit) hit->distance += done;
        done = stretch < range - done ? done + stretch : range;
    } while (!has_hit && done < range);
    return has_hit;
}

bool tp_world_cast_sphere(const tp_world *world, tp_vec3 origin, float radius, tp_vec3 direction,
                          float range, tp_hit *hit) {
    return tp_world_cast_sphere_with(world, origin, radius, direction, range, (tp_query_filter){0},
                                     hit);
}

bool tp_world_cast_ray_with(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                            tp_query_filter filter, tp_hit *hit) {
    return tp_world_cast_sphere_with(world, origin, 0, direction, range, filter, hit);
}

bool tp_world_cast_ray(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                       tp_hit *hit) {
    return tp_world_cast_sphere(world, origin, 0, direction, range, hit);
}

/// Much tighter than the tree's, with room for rounding at the edge of the world.
static Bounds resting_bounds(const Body *body) {
    Quat q = body->orientation;
    Vec3 reach = vec3_add(vec3_add(vec3_abs(quat_rotate(q, vec3(body->half.x, 0, 0))),
                                   vec3_abs(quat_rotate(q, vec3(0, body->half.y, 0)))),
                          vec3_abs(quat_rotate(q, vec3(0, 0, body->half.z))));
    Bounds box = bounds_between(vec3_sub(body->position, reach), vec3_add(body->position, reach));
    return bounds_grow(box, body->radius + 1e-3f + 1e-5f * bounds_longest_edge(&box));
}

size_t tp_world_overlap_with(const tp_world *world, tp_shape shape, tp_vec3 position,
                             tp_quat orientation, tp_query_filter filter, tp_body *bodies,
                             size_t capacity) {
    tp_body_def def = tp_body_def_default();
    def.shape = shape;
    def.position = position;
    def.orientation = orientation;
    def.is_static = true;
    if (tp_body_def_check(&def).field) return 0;

    Shape solid = shape_from_def(shape);
    Body query = body_from_def(&def, &solid, &world->step);
    TreeWalk walk = walk_near(world, &query);
    Bounds query_bounds = resting_bounds(&query);
    size_t count = 0;
    for (BodyId id; (id = next_near(world, &walk, &filter)) != GROUND;) {
        Bounds bounds = resting_bounds(&world->bodies.items[id]);
        if (!bounds_overlap(&bounds, &query_bounds)) continue;
        if (cast_against(world, id, (Solid){&query, &solid}, 0).distance >= 0) continue;
        if (count < capacity) bodies[count] = bodies_handle(&world->bodies, id);
        count++;
    }
    return count;
}

size_t tp_world_overlap(const tp_world *world, tp_shape shape, tp_vec3 position,
                        tp_quat orientation, tp_body *bodies, size_t capacity) {
    return tp_world_overlap_with(world, shape, position, orientation, (tp_query_filter){0}, bodies,
                                 capacity);
}

/// These two say how a blast would push a body, and return false if it is out of reach.
static bool aim_at_nearest_point(const tp_world *world, BodyId id, const Body *reach,
                                 tp_blast_hit *hit) {
    Body point = make_ball(reach->position, 0);
    CastResult result = cast_against(world, id, (Solid){&point, &BALL}, reach->radius);
    float distance = float_max(result.distance, 0);
    hit->falloff = 1 - distance / reach->radius;
    hit->direction = vec3_to_public(vec3_negate(result.normal));
    hit->point = vec3_to_public(vec3_add_scaled(reach->position, result.normal, -distance));
    return result.distance < reach->radius;
}

static bool aim_at_centre(const tp_world *world, BodyId id, const Body *reach, tp_blast_hit *hit) {
    const Body *body = &world->bodies.items[id];
    Vec3 outwards = vec3_sub(body->position, reach->position);
    if (!aim_at_nearest_point(world, id, reach, hit)) return false;
    float side = float_min(body->inner_radius, 0.5f);  // a thin body spins up easily
    hit->direction = vec3_to_public(vec3_normalise_or(outwards, vec3(0, 1, 0)));
    hit->point = vec3_to_public(vec3_lerp(body->position, vec3_from_public(hit->point), side));
    return true;
}

size_t tp_world_blast_with(tp_world *world, const tp_blast_def *def) {
    Vec3 origin = vec3_from_public(def->centre);
    if (!is_near_world(origin) || !(def->radius > 0 && def->radius <= FARTHEST)) return 0;
    tp_world_bond(world, NULL, NULL);
    Body reach = make_ball(origin, def->radius);
    Bounds near = walk_near(world, &reach).bounds;
    Ids *found = &world->blasted;
    array_clear(found);
    world->step.collision->search_tree(&world->broad_phase.tree, &near, found);
    if (def->tumbles) ids_sort_unique(found);
    size_t pushed = 0;
    for (size_t i = 0; i < found->count; i++) {
        BodyId id = found->items[i];
        tp_blast_hit hit = {world->bodies.items[id].user_data, .impulse = def->impulse};
        if (!bodies_has_mass(&world->bodies, id)
            || !(def->tumbles ? aim_at_centre : aim_at_nearest_point)(world, id, &reach, &hit)
            || (def->filter && !def->filter(&hit, def->context)) || !isfinite(hit.impulse))
            continue;
        world_push(world, id,
                   vec3_scale(vec3_from_public(hit.direction), hit.falloff * hit.impulse),
                   vec3_from_public(hit.point));
        pushed++;
    }
    world_end_pushes(world);
    return pushed;
}

size_t tp_world_blast(tp_world *world, tp_vec3 centre, float radius, float impulse) {
    return tp_world_blast_with(world, &(tp_blast_def){centre, radius, .impulse = impulse});
}
