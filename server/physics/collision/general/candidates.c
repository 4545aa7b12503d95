#include "server/physics/collision/general/candidates.h"

#include "server/physics/collision/general/advancement.h"
#include "server/physics/collision/general/sides.h"
#include "server/physics/collision/general/support.h"
#include "server/physics/collision/kernels.h"

/// The least cosine between a hit's normal at the surface and a slop deeper. Any less, and the
/// first touch was only a graze by another edge.
static const float SAME_FEATURE = 0.9f;

static Overlap first_touch(const Flight *flight, const Child children[2]) {
    float turning =
        flight->seconds * (child_tip_speed(&children[0]) + child_tip_speed(&children[1]));
    return (Overlap){flight->slop, flight->slop,
                     float_min(HOVER_SLOPS * flight->slop, HOVER_SHARE * turning)};
}

static bool has_normal(const Vec3 *normals, int count, Vec3 normal, float cosine) {
    for (int i = 0; i < count; i++)
        if (vec3_dot(normals[i], normal) > cosine) return true;
    return false;
}

/// A mesh has no inside, so a body that has been pressed more than halfway through it goes back the
/// way that it came.
static void keep_side(Candidate *candidate, const Child children[2], const TouchHistory *history) {
    const Convex *triangle = &children[0].convex;
    const Vec3 back = vec3_negate(candidate->separation.normal);
    if (triangle->kind != MESH_SHAPE || candidate->separation.distance > 0
        || !has_normal(history->normals, history->count, back, WARM_START_COSINE)
        || has_normal(history->normals, history->count, candidate->separation.normal,
                      WARM_START_COSINE))
        return;
    const Vec3 face = triangle_normal(triangle, back);
    if (vec3_dot(face, back) > WARM_START_COSINE)
        candidate_take_normal(candidate, face,
                              convex_gap_along(triangle, &children[1].convex, face));
}

/// A quick test that spares the search for most of the small triangles around a body.
static bool is_beside(const Flight *flight, const Child children[2]) {
    const Convex *triangle = &children[0].convex, *other = &children[1].convex;
    const Vec3 sum = vec3_add(vec3_add(triangle->corners[0], triangle->corners[1]),
                              triangle->corners[2]),
               axis =
                   vec3_normalise_or(vec3_add_scaled(other->centre, sum, -1.0f / 3), vec3(0, 1, 0));
    const float gap = convex_gap_along(triangle, other, axis);
    return gap > flight->margin && advancement_is_clear(flight, children, axis, gap, -flight->slop);
}

/// Whether a cylinder's axis swings so fast that its rim would dig in elsewhere within the step.
static bool wobbles(const Flight *flight, const Child children[2], int side) {
    const Child *child = &children[side];
    const float turn = vec3_length(flight->side[side].angular_velocity) * flight->seconds;
    return flight->side[side].shape->kind == CYLINDER_SHAPE
           && vec3_length(child->spin) * flight->seconds > MAX_ARM_TURN
           && turn * child_tip_speed(child) * flight->seconds
                  > CONTINUOUS_DEPTH * child->inner_radius;
}

static bool is_lasting(const Flight *flight, const Child children[2], const Candidate *candidate) {
    return candidate->is_loaded && candidate->separation.distance < TOUCH_SLOPS * flight->slop
           && !wobbles(flight, children, 0) && !wobbles(flight, children, 1);
}

/// A slow pair's present normal holds for the whole step, and so does that of a pair which is in
/// lasting contact. Any other must be swept. Returns a gap that the two have at least.
static float add_candidate(Candidates *candidates, const Flight *flight, ChildIds ids,
                           const TouchHistory *history, SeparationCache *cache) {
    Child children[2];
    flight_children(flight, ids, children);
    if (children[0].convex.kind == MESH_SHAPE && is_beside(flight, children)) return 0;
    const float slop = flight->slop, reach = flight_reach(flight, children);
    const bool is_fast = reach > float_min(0.5f * flight->margin, SWEPT_SLOPS * slop);
    const SeparationGoal goal = {slop, TOUCH_SLOPS * slop, float_max(flight->margin, reach),
                                 .is_new = history->loaded_count == 0};
    const Separation found =
        convex_separation(&children[0].convex, &children[1].convex, goal, cache);
    if (found.distance > goal.enough) return found.distance;

    Candidate candidate = {ids, found, .is_near = found.distance < flight->margin,
                           .is_fast = is_fast, .is_cut = side_is_cut(children, found.distance)};
    candidate.is_held =
        has_normal(history->normals, history->loaded_count, found.normal, SAME_NORMAL);
    keep_side(&candidate, children, history);
    candidate.is_loaded = has_normal(history->normals, history->loaded_count,
                                     candidate.separation.normal, WARM_START_COSINE);
    if (is_fast && !is_lasting(flight, children, &candidate)) candidate.time = NEVER;
    if (candidate.is_near
        || (is_fast
            && !advancement_is_clear(flight, children, found.normal, found.distance, -slop)))
        array_push(candidates, candidate);
    return found.distance;
}

/// On a curved surface the normal turns quickly with depth, so a hit is traced back to the surface.
static void sweep_candidate(const Flight *flight, Candidate *candidate) {
    Child children[2];
    flight_children(flight, candidate->ids, children);
    Overlap goal = first_touch(flight, children);
    Separation deep = candidate->separation, surface = deep;
    candidate->time = advancement_sweep(flight, candidate->ids, &deep, goal);
    if (candidate->time == NEVER) return;
    candidate->separation = deep;
    candidate->has_other_normal = false;
    if (!convex_is_curved(&children[0].convex) && !convex_is_curved(&children[1].convex)) return;

    goal.depth = 0;
    goal.deeper *= FINE_SLOPS;
    float time = advancement_sweep(flight, candidate->ids, &surface, goal);
    if (time >= candidate->time || vec3_dot(surface.normal, deep.normal) < SAME_FEATURE) return;
    candidate->time = time;
    candidate->separation = surface;
}

/// In a hollow, a straight path meets the edges of facets that the ball will really roll onto, once
/// those before have turned it. So it is given their planes instead.
static void follow_facets(const Flight *flight, Candidate *candidate) {
    if (candidate->time == NEVER || flight->side[0].shape->kind != MESH_SHAPE
        || flight->side[1].body->radius == 0)
        return;
    Child children[2];
    Flight then = *flight;
    flight_advance(&then, candidate->time);
    flight_children(&then, candidate->ids, children);
    if (!normals_is_inner(candidate, children, &then)) return;
    const Vec3 face = triangle_normal(&children[0].convex, candidate->separation.normal);
    const Convex *ball = &children[1].convex;
    const float closing = -vec3_dot(flight->velocity, face),
                depth = -convex_gap_along(&children[0].convex, ball, face);
    if (closing <= 0 || depth > closing * candidate->time + flight->slop) return;
    const float time = float_max(candidate->time - float_max(depth, 0) / closing, 1e-7f);
    candidate->separation = (Separation){
        face, closing * (candidate->time - time) - depth,
        vec3_add_scaled(convex_support(ball, vec3_negate(face)).point, face, -ball->radius), false};
    candidate->time = time;
}

static int by_ids(const Candidate *a, const Candidate *b) {
    const int side = a->ids.id[0] == b->ids.id[0];
    return (a->ids.id[side] > b->ids.id[side]) - (a->ids.id[side] < b->ids.id[side]);
}

static int by_time_and_distance(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->separation.distance != b->separation.distance)
        return a->separation.distance < b->separation.distance ? -1 : 1;
    return by_ids(a, b);
}

static void sort_candidates(Candidates *candidates) {
    if (candidates->count > 1)
        qsort(candidates->items, candidates->count, sizeof(Candidate), by_time_and_distance);
}

static void share_cut(Candidates *candidates) {
    bool is_cut = false;
    for (size_t i = 0; i < candidates->count; i++) is_cut |= candidates->items[i].is_cut;
    for (size_t i = 0; is_cut && i < candidates->count; i++) candidates->items[i].is_cut = true;
}

float candidates_find(Candidates *candidates, const Flight *flight, const TouchHistory *history) {
    array_clear(candidates);
    if (!shape_has_children(flight->side[0].shape) && !shape_has_children(flight->side[1].shape)) {
        float gap = add_candidate(candidates, flight, (ChildIds){0}, history, history->cache);
        return float_max(gap - flight->margin, 0);
    }
    ChildWalk walk;
    child_walk_begin(&walk, flight, flight->margin);
    for (ChildIds ids; child_walk_next(&walk, &ids);)
        add_candidate(candidates, flight, ids, history, &(SeparationCache){0});
    share_cut(candidates);
    sort_candidates(candidates);
    return 0;
}

void candidates_sweep(Candidates *candidates, const Flight *flight) {
    bool has_swept = false;
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->items[i].is_done) continue;
        sweep_candidate(flight, &candidates->items[i]);
        follow_facets(flight, &candidates->items[i]);
        has_swept = true;
    }
    if (has_swept) sort_candidates(candidates);
}
