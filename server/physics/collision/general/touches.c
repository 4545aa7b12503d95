#include "server/physics/collision/general/touches.h"

#include "server/physics/collision/general/advancement.h"
#include "server/physics/collision/general/clip.h"
#include "server/physics/collision/general/normals.h"
#include "server/physics/collision/general/rolling.h"
#include "server/physics/collision/general/support.h"
#include "server/physics/collision/kernels.h"

/// The least cosine between a hit's normal at the surface and a slop deeper. Any less, and the
/// first touch was only a graze by another edge.
static const float SAME_FEATURE = 0.9f;

// ---- Candidates ----

static Overlap first_touch(const Flight *flight, const Child children[2]) {
    float turning =
        flight->seconds * (child_tip_speed(&children[0]) + child_tip_speed(&children[1]));
    return (Overlap){flight->slop, flight->slop,
                     float_min(HOVER_SLOPS * flight->slop, HOVER_SHARE * turning)};
}

static bool is_loaded(const TouchHistory *history, Vec3 normal) {
    for (int i = 0; i < history->loaded_count; i++)
        if (vec3_dot(history->loaded_normals[i], normal) > WARM_START_COSINE) return true;
    return false;
}

/// A mesh has no inside, so a body that has been pressed more than halfway through it goes back the
/// way that it came.
static void keep_side(Candidate *candidate, const Child children[2], const TouchHistory *history) {
    const Convex *triangle = &children[0].convex;
    const Vec3 back = vec3_negate(candidate->separation.normal);
    if (triangle->kind != MESH_SHAPE || candidate->separation.distance > 0
        || !is_loaded(history, back) || is_loaded(history, candidate->separation.normal))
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

static bool is_lasting(const Flight *flight, const Child children[2], const TouchHistory *history,
                       const Separation *separation) {
    return separation->distance < TOUCH_SLOPS * flight->slop
           && is_loaded(history, separation->normal) && !wobbles(flight, children, 0)
           && !wobbles(flight, children, 1);
}

/// A slow pair's present normal holds for the whole step, and so does that of a pair which is in
/// lasting contact. Any other must be swept. Returns a gap that the two have at least.
static float add_candidate(TouchSearch *search, const Flight *flight, ChildIds ids,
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

    Candidate candidate = {ids, found, .is_near = found.distance < flight->margin};
    keep_side(&candidate, children, history);
    if (is_fast && !is_lasting(flight, children, history, &candidate.separation))
        candidate.time = NEVER;
    if (candidate.is_near
        || (is_fast
            && !advancement_is_clear(flight, children, found.normal, found.distance, -slop)))
        array_push(&search->candidates, candidate);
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

static void sort_candidates(TouchSearch *search) {
    if (search->candidates.count > 1)
        qsort(search->candidates.items, search->candidates.count, sizeof(Candidate),
              by_time_and_distance);
}

// ---- Touches ----

static float friction_of(const Child children[2]) {
    return sqrtf(children[0].friction * children[1].friction);
}

static float restitution_of(const Child children[2]) {
    return float_max(children[0].restitution, children[1].restitution);
}

/// Rounding, or an edge that neither feature has, may leave the nearest point out of the clipping.
static void add_own_points(PointPatch *patch, const Child children[2], const Candidate *candidate) {
    const Separation *own = &candidate->separation;
    if (!candidate->has_other_normal
        && clip_is_needless(patch, &children[0].convex, &children[1].convex, own->distance)) {
        patch_add(patch, axes_to_local(&patch->axes, own->point), own->distance);
        return;
    }
    if (!clip_shapes(patch, &children[0].convex, &children[1].convex, own->distance)
        || candidate->has_other_normal)
        return;
    for (int i = 0; i < patch->count; i++)
        if (patch->points[i].gap < own->distance + HYSTERESIS_SLOPS * patch->slop) return;
    patch_add(patch, axes_to_local(&patch->axes, own->point), own->distance);
}

/// Adds the points of each candidate that the touch's plane keeps apart. One of another material
/// only takes its normal.
static void absorb_others(TouchSearch *search, const Flight *flight, const Touch *touch,
                          PointPatch *patch) {
    const float level = touch->distance - CRACK_SLOPS * flight->slop;
    for (size_t i = 0; i < search->candidates.count; i++) {
        Candidate *other = &search->candidates.items[i];
        if (other->is_done) continue;
        Child children[2];
        flight_children(flight, other->ids, children);
        float gap = convex_gap_along(&children[0].convex, &children[1].convex, touch->normal);
        if (gap < level) continue;
        if (friction_of(children) == touch->friction
            && restitution_of(children) == touch->restitution) {
            other->is_done = true;
            if (gap < patch->reach)
                clip_shapes(patch, &children[0].convex, &children[1].convex, gap);
        } else {
            candidate_take_normal(other, touch->normal, gap);
            other->time = touch->time;
            other->is_near = true;
        }
    }
}

static bool is_hit(const Candidate *candidate) {
    return candidate->time > 0 && candidate->time < NEVER;
}

/// With the candidate's normal. Returns false if that gives no points.
static bool make_patch(TouchSearch *search, const Flight *flight, const Child children[2],
                       const Candidate *candidate, PointPatch *patch) {
    Touch *touch = &search->touches[search->count];
    *touch = (Touch){.normal = candidate->separation.normal,
                     .distance = candidate->separation.distance,
                     .time = candidate->time,
                     .friction = friction_of(children),
                     .restitution = restitution_of(children)};

    // A sweep ends at half the slop, and the patch must not ignore so small an overlap.
    patch_begin(patch, touch->normal, is_hit(candidate) ? 0.25f * flight->slop : flight->slop,
                flight->margin + flight_reach(flight, children));
    patch->is_hit = is_hit(candidate);
    add_own_points(patch, children, candidate);
    if (patch->count > 0 || children[0].convex.kind == MESH_SHAPE)
        absorb_others(search, flight, touch, patch);
    return patch->count > 0;
}

/// Whether a pair that has no points along a face's normal must take its `own` after all: if it
/// hits and is going on into that face, or is well inside with nothing else to hold it.
static bool needs_own_normal(const TouchSearch *search, const Flight *flight,
                             const Child children[2], const Candidate *own, Separation face) {
    const float graze = 2 * flight->slop;
    if (!is_hit(own)) return search->count == 0 && own->separation.distance < -graze;
    return !advancement_is_clear(flight, children, face.normal, face.distance,
                                 face.distance - graze);
}

/// `flight` is at the candidate's time, with a whole step to go.
static void add_touch(TouchSearch *search, const Flight *flight, Candidate *candidate) {
    candidate->is_done = true;
    if (search->count == MAX_TOUCHES) {
        search->dropped += candidate->separation.distance < -flight->slop;
        return;
    }
    Child children[2];
    flight_children(flight, candidate->ids, children);
    const Candidate own = *candidate;
    if (!own.has_other_normal)
        normals_choose(candidate, children, flight, &search->candidates,
                       search->count > 0 ? search->touches : NULL);
    PointPatch patch;
    if (!make_patch(search, flight, children, candidate, &patch)
        && !(!own.has_other_normal
             && needs_own_normal(search, flight, children, &own, candidate->separation)
             && make_patch(search, flight, children, &own, &patch)))
        return;

    Touch *touch = &search->touches[search->count];
    patch_reduce(&patch);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        const PatchPoint *each = &patch.points[i < patch.count ? i : 0];
        touch->points[i] = (PatchPoint){axes_to_world(&patch.axes, each->point),
                                        i < patch.count ? each->gap : NO_GAP};
    }
    touch->rolling = rolling_at(flight, children, touch);
    search->count++;
}

static void add_hit(TouchSearch *search, const Flight *start, Candidate *candidate) {
    Flight then = *start;
    flight_advance(&then, candidate->time);
    then.seconds = start->seconds;
    add_touch(search, &then, candidate);
}

void touches_find(TouchSearch *search, const Flight *flight, const TouchHistory *history) {
    search->count = search->dropped = 0;
    search->clearance = 0;
    array_clear(&search->candidates);
    if (shape_has_children(flight->side[0].shape) || shape_has_children(flight->side[1].shape)) {
        ChildWalk walk;
        child_walk_begin(&walk, flight, flight->margin);
        for (ChildIds ids; child_walk_next(&walk, &ids);)
            add_candidate(search, flight, ids, history, &(SeparationCache){0});
    } else {
        float gap = add_candidate(search, flight, (ChildIds){0}, history, history->cache);
        search->clearance = float_max(gap - flight->margin, 0);
    }

    Candidate *first = search->candidates.items;
    const size_t count = search->candidates.count;
    sort_candidates(search);
    for (size_t i = 0; i < count; i++)
        if (!first[i].is_done && first[i].time == 0) add_touch(search, flight, &first[i]);

    bool any_left = false;
    for (size_t i = 0; i < count; i++) {
        if (!first[i].is_done) sweep_candidate(flight, &first[i]);
        any_left |= !first[i].is_done;
    }
    if (any_left) sort_candidates(search);
    for (size_t i = 0; i < count; i++) {
        if (first[i].is_done) continue;
        if (first[i].time < NEVER)
            add_hit(search, flight, &first[i]);
        else if (first[i].is_near)
            add_touch(search, flight, &first[i]);
    }
}
