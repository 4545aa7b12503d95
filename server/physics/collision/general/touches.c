#include "server/physics/collision/general/touches.h"

#include "server/physics/collision/general/advancement.h"
#include "server/physics/collision/general/clip.h"
#include "server/physics/collision/general/rolling.h"
#include "server/physics/collision/general/support.h"
#include "server/physics/collision/kernels.h"

enum { FEW_TOUCHES = 8 };
static const float ALIKE = 0.98f;  // the cosine of a 32nd of a turn

static float friction_of(const Child children[2]) {
    return sqrtf(children[0].friction * children[1].friction);
}

static float restitution_of(const Child children[2]) {
    return float_max(children[0].restitution, children[1].restitution);
}

/// Rounding, or an edge that neither feature has, may leave the nearest point out of the clipping.
static void add_own_points(PointPatch *patch, const Child children[2], const Candidate *candidate) {
    const Separation *own = &candidate->separation;
    const float gap = own->distance + candidate->excess;
    if (!candidate->has_other_normal
        && clip_is_needless(patch, &children[0].convex, &children[1].convex, own->distance)) {
        patch_add(patch, axes_to_local(&patch->axes, own->point), gap);
        return;
    }
    if (!clip_shapes(patch, &children[0].convex, &children[1].convex, own->distance)
        || candidate->has_other_normal)
        return;
    for (int i = 0; i < patch->count; i++)
        if (patch->points[i].gap < gap + HYSTERESIS_SLOPS * patch->slop) return;
    patch_add(patch, axes_to_local(&patch->axes, own->point), gap);
}

/// A body that is lifted out of a mesh by its buried end would topple, and its centre go through.
static void add_core(PointPatch *patch, const Child children[2], float least) {
    const Convex core = {.kind = SPHERE_SHAPE,
                         .centre = children[1].convex.centre,
                         .radius = children[1].inner_radius};
    clip_shapes(patch, &children[0].convex, &core, least);
}

/// Adds the points of each candidate that the touch's plane keeps apart. One of another material
/// only takes its normal.
static void absorb_others(TouchSearch *search, const Flight *flight, const Touch *touch,
                          PointPatch *patch) {
    // A ball would lose speed at each facet that it skipped, and has no edge that could catch.
    const bool is_round = flight->side[1].body->radius > 0;
    const float level = touch->distance - (is_round ? FINE_SLOPS : CRACK_SLOPS) * flight->slop;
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
            if (other->is_cut) add_core(patch, children, gap);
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

/// Whether it is swept after all if it has no points yet, as the next facet of a curve has none.
static bool may_wait(const TouchSearch *search, const Candidate *candidate) {
    return candidate->time == 0 && candidate->is_fast && search->count > 0;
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
    patch->is_no_graze = is_hit(candidate) || candidate->is_loaded || search->is_one_loaded_pair;
    add_own_points(patch, children, candidate);
    if (candidate->is_cut) add_core(patch, children, touch->distance);
    if (patch->count > 0 || (children[0].convex.kind == MESH_SHAPE && !may_wait(search, candidate)))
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

/// A ball in a funnel touches every facet. Past the first few, one that bore no load is left out if
/// a touch beside it does nearly the same, so that those which are kept go all the way round.
static bool is_needless(const TouchSearch *search, const Flight *flight,
                        const Candidate *candidate) {
    const Separation *own = &candidate->separation;
    if (search->count < FEW_TOUCHES || candidate->is_held || is_hit(candidate)) return false;
    const float beside = 0.25f * flight->side[1].body->inner_radius;
    for (const Touch *touch = search->touches; touch < search->touches + search->count; touch++) {
        Vec3 apart = vec3_sub(touch->points[0].point, own->point);
        if (vec3_dot(touch->normal, own->normal) > ALIKE
            && own->distance > touch->distance - flight->slop
            && (touch->points[1].gap < NO_GAP || vec3_length(apart) < beside))
            return true;
    }
    return false;
}

/// `flight` is at the candidate's time, with a whole step to go.
static void add_touch(TouchSearch *search, const Flight *flight, Candidate *candidate) {
    candidate->is_done = true;
    if (is_needless(search, flight, candidate)) return;
    if (search->count == MAX_TOUCHES) {
        search->dropped += candidate->separation.distance < -flight->slop;
        return;
    }
    Child children[2];
    flight_children(flight, candidate->ids, children);
    const Candidate own = *candidate;
    if (!own.has_other_normal)
        normals_choose(candidate, children, flight, search->count > 0 ? search->touches : NULL);
    PointPatch patch;
    if (!make_patch(search, flight, children, candidate, &patch)
        && !(!own.has_other_normal
             && needs_own_normal(search, flight, children, &own, candidate->separation)
             && make_patch(search, flight, children, &own, &patch))) {
        if (!may_wait(search, &own)) return;
        *candidate = own;
        candidate->time = NEVER;
        candidate->is_done = false;
        return;
    }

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
    search->is_one_loaded_pair = history->loaded_count > 0
                                 && !shape_has_children(flight->side[0].shape)
                                 && !shape_has_children(flight->side[1].shape);
    search->clearance = candidates_find(&search->candidates, flight, history);
    Candidate *all = search->candidates.items;
    const size_t count = search->candidates.count;
    for (size_t i = 0; i < count; i++)
        if (!all[i].is_done && all[i].time == 0) add_touch(search, flight, &all[i]);

    candidates_sweep(&search->candidates, flight);
    for (size_t i = 0; i < count; i++) {
        if (all[i].is_done) continue;
        if (all[i].time < NEVER)
            add_hit(search, flight, &all[i]);
        else if (all[i].is_near)
            add_touch(search, flight, &all[i]);
    }
}
