#include "server/physics/collision/continuous.h"

#include "server/physics/collision/casts.h"
#include "server/physics/dynamics/free_rotation.h"

/// What the jobs work on.
typedef struct {
    Continuous *continuous;
    const Step *step;
    const Bodies *bodies;
    const BroadPhase *broad_phase;
    const Pairs *pairs;
    int round;
} Phase;

void continuous_free(Continuous *continuous) {
    array_free(&continuous->outgrown);
    array_free(&continuous->stopped);
    array_free(&continuous->released_in);
    array_free(&continuous->fast_pairs);
    array_free(&continuous->chunks);
    array_free(&continuous->first_orientations);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++)
        array_free(&continuous->found[thread].times);
}

void continuous_mark(Bodies *bodies, const BodyId *ids, size_t count, bool have_contacts) {
    for (size_t i = 0; i < count; i++) {
        const Body *body = &bodies->items[ids[i]];
        BodyFlags *flags = &bodies->flags.items[ids[i]];
        if (have_contacts) *flags |= BODY_DEFLECTED;
        if (body->deflected_at > 0) *flags |= BODY_STRUCK;
        if (body->path_length > CONTINUOUS_DEPTH * body->inner_radius) *flags |= BODY_FAST;
    }
}

static void find_outgrown(void *context, size_t chunk, int thread) {
    (void)thread;
    const Phase *phase = context;
    const Bodies *bodies = phase->bodies;
    const BodyId *ids = &bodies->awake.items[chunk * CHUNK];
    OutgrownPaths *paths = &phase->continuous->outgrown.items[chunk];
    const BodyFlags wanted = BODY_FAST | BODY_DEFLECTED;
    size_t count = 0;
    for (size_t i = 0; i < chunk_length(chunk * CHUNK, bodies->awake.count, CHUNK); i++)
        if ((bodies->flags.items[ids[i]] & wanted) == wanted) paths->ids[count++] = ids[i];
    phase->step->collision->bound_paths(phase->step, bodies->items, paths->ids, count, true,
                                        paths->bounds);
    paths->count = 0;
    for (size_t i = 0; i < count; i++) {
        const Bounds *loose = &phase->broad_phase->tree.bounds.items[paths->ids[i]];
        if (bounds_overhang(&paths->bounds[i], loose) <= 0) continue;
        paths->ids[paths->count] = paths->ids[i];
        paths->bounds[paths->count++] = bounds_union(paths->bounds[i], *loose);
    }
}

void continuous_cover_paths(Continuous *continuous, const Step *step, Bodies *bodies,
                            BroadPhase *broad_phase) {
    Phase phase = {continuous, step, bodies, .broad_phase = broad_phase};
    size_t chunks = chunks_for(bodies->awake.count, CHUNK);
    const OutgrownPaths *paths = array_reserve(&continuous->outgrown, chunks);
    pool_run(step->pool, chunks, find_outgrown, &phase);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        for (size_t i = 0; i < paths[chunk].count; i++)
            broad_phase_set_bounds(broad_phase, bodies, paths[chunk].ids[i],
                                   paths[chunk].bounds[i]);
}

/// Copies the pairs that have a body with one of the flags, and returns how many there are.
static size_t pairs_with(BodyFlags wanted, const BodyFlags *flags, const Pair *pairs, size_t count,
                         Pair *chosen) {
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++) {
        chosen[chosen_count] = pairs[i];
        chosen_count += ((flags[pairs[i].a] | flags[pairs[i].b]) & wanted) != 0;
    }
    return chosen_count;
}

static bool is_released(const Continuous *continuous, BodyId id) {
    return continuous->released_in.items[id] >= continuous->first_round;
}

/// The body, or GROUND if it goes on. To stop a jointed or a bonded body is to stop all of its kin,
/// which is done only for what cannot give way.
static BodyId stoppable(const Phase *phase, BodyId id, BodyId obstacle) {
    const BodyFlags *flags = phase->bodies->flags.items;
    if (is_released(phase->continuous, id) && flags[obstacle] & (MOTION_DYNAMIC | BODY_AWAKE))
        return GROUND;
    return flags[id] & (BODY_JOINTED | BODY_BONDED) && flags[obstacle] & MOTION_DYNAMIC ? GROUND
                                                                                        : id;
}

/// Whether a kinematic body that drives it along has caught up with it since it was stopped, or
/// would if it were stopped now.
static bool is_run_over(const Phase *phase, BodyId id, BodyId other, float fraction) {
    const Body *body = &phase->bodies->items[id], *driver = &phase->bodies->items[other];
    if (!bodies_is_driven(phase->bodies, other) || !(phase->bodies->flags.items[id] & BODY_FAST)
        || is_released(phase->continuous, id))
        return false;
    Vec3 push = vec3_add(driver->translation,
                         vec3_cross(driver->rotation, vec3_sub(body->position, driver->position)));
    float relative = vec3_distance(body->translation, push);
    // A perfect bounce leaves at twice the speed of the push.
    if (relative > 2 * vec3_length(push) || vec3_dot(push, body->translation) <= 0) return false;
    return fraction > body->move_fraction || relative < body->inner_radius + driver->inner_radius;
}

/// m at the start of the step, as far as the pair's manifolds tell.
static float start_gap(const Phase *phase, Pair pair) {
    float least = NO_GAP;
    for (uint32_t slot = pair.slot; pair.touched && slot != NO_SLOT;
         slot = pairs_next_slot(phase->pairs, slot)) {
        const float *gap = phase->pairs->manifolds.items[slot].gap;
        least = float_min(least, float_min(float_min(gap[0], gap[1]), float_min(gap[2], gap[3])));
    }
    return least;
}

static float allowed_depth(const Phase *phase, Pair pair) {
    const Body *bodies = phase->bodies->items;
    return CONTINUOUS_DEPTH * float_min(bodies[pair.a].inner_radius, bodies[pair.b].inner_radius);
}

static bool is_reoriented_against_static(const Phase *phase, Pair pair) {
    BodyFlags either = phase->bodies->flags.items[pair.a] | phase->bodies->flags.items[pair.b];
    return either & MOTION_STATIC && either & BODY_REORIENTED;
}

/// A sweep allows the depth that it starts with, and a late impact's new orientation may have added
/// any amount to that. So the end of such a move is held against the step's true start.
static bool ends_too_deep(const Phase *phase, Pair pair) {
    if (!is_reoriented_against_static(phase, pair)) return false;
    const BodyId ids[2] = {pair.a, pair.b};
    Body ends[2];
    for (int side = 0; side < 2; side++) {
        Body *end = &ends[side];
        *end = phase->bodies->items[ids[side]];
        if (phase->bodies->flags.items[ids[side]] & MOTION_STATIC) continue;
        Vec3 spin = vec3_scale(end->rotation, phase->step->rate);
        rotate_freely(&end->orientation, &spin, end->inverse_inertia,
                      phase->step->seconds * end->move_fraction);
        body_place_from(end, end, vec3_scale(end->translation, end->move_fraction));
        body_stop(end);
    }
    CastResult gap =
        cast_solids(phase->step, (Solid){&ends[0], bodies_shape(phase->bodies, pair.a)},
                    (Solid){&ends[1], bodies_shape(phase->bodies, pair.b)}, (CastGoal){0});
    return gap.distance < float_min(start_gap(phase, pair), -allowed_depth(phase, pair));
}

/// Whether a late impact drives a body on into a static one that it is well inside already. A sweep
/// lets each move go a little deeper, and blow after blow would add that up.
static bool is_hammered(const Phase *phase, Pair pair) {
    return is_reoriented_against_static(phase, pair)
           && start_gap(phase, pair) < -0.5f * allowed_depth(phase, pair);
}

static TimeOfImpact verdict(const Phase *phase, Pair pair, float fraction) {
    const BodyId a = pair.a, b = pair.b;
    if (is_hammered(phase, pair)) fraction = 0;
    if (is_run_over(phase, a, b, fraction)) return (TimeOfImpact){a, GROUND, -1};
    if (is_run_over(phase, b, a, fraction)) return (TimeOfImpact){b, GROUND, -1};
    return (TimeOfImpact){stoppable(phase, a, b), stoppable(phase, b, a), fraction};
}

static void sweep_deflected_pairs(void *context, size_t item, int thread) {
    const Phase *phase = context;
    const BodyFlags *flags = phase->bodies->flags.items;
    PairChunk *chunk = &phase->continuous->chunks.items[item];
    Pair *fast = &phase->continuous->fast_pairs.items[item * CHUNK], deflected[CHUNK];
    if (phase->round == 0)
        chunk->count =
            pairs_with(BODY_FAST, flags, &phase->pairs->active[chunk->kind].items[chunk->first],
                       chunk->count, fast);
    size_t count = pairs_with(BODY_DEFLECTED, flags, fast, chunk->count, deflected);
    if (count == 0) return;
    float fractions[CHUNK];
    find_times_of_impact(phase->step, chunk->kind, phase->bodies, deflected, count, fractions);
    for (size_t i = 0; i < count; i++) {
        // Any fraction below 1 undoes the new orientation, and has the move swept again.
        if (fractions[i] == 1 && ends_too_deep(phase, deflected[i])) fractions[i] = 0.5f;
        if (fractions[i] < 1)
            array_push(&phase->continuous->found[thread].times,
                       verdict(phase, deflected[i], fractions[i]));
    }
}

void continuous_reorient(Continuous *continuous, Bodies *bodies, BodyId id, Quat orientation) {
    Quat *first = array_reserve(&continuous->first_orientations, bodies->count);
    if (!(bodies->flags.items[id] & BODY_REORIENTED)) first[id] = bodies->items[id].orientation;
    bodies->flags.items[id] |= BODY_REORIENTED;
    bodies->items[id].orientation = orientation;
}

/// For a BODY_REORIENTED whose move proves to end inside something. Its new orientation need not
/// fit where it would be stopped, so it gets back its old one, and does not turn.
static void undo_rotation(const Continuous *continuous, Bodies *bodies, BodyId id) {
    Body *body = &bodies->items[id];
    Vec3 spin = quat_unrotate(body->orientation, body->angular_velocity);
    body->orientation = continuous->first_orientations.items[id];
    body->angular_velocity = quat_rotate(body->orientation, spin);
    body->rotation = vec3(0, 0, 0);
    bodies->flags.items[id] &= (BodyFlags)~BODY_REORIENTED;
}

/// A body keeps the least of its fractions, whatever the order in which threads found them.
static void stop_body(Continuous *continuous, const Step *step, Bodies *bodies, BodyId id,
                      float fraction) {
    BodyFlags *flags = &bodies->flags.items[id];
    Body *body = &bodies->items[id];
    if (!(*flags & BODY_FAST) || fraction >= body->move_fraction
        || continuous->released_in.items[id] == continuous->round)
        return;
    if (!(*flags & BODY_REORIENTED) || fraction == 0) {
        step->counters[TP_MOVES_CUT_SHORT] += body->move_fraction == 1;
        body->move_fraction = fraction;
    }
    if (!(*flags & BODY_DEFLECTED)) array_push(&continuous->stopped, id);
    *flags |= BODY_DEFLECTED;
}

/// This overrules the round's stops, in whatever order they come.
static void release_body(Continuous *continuous, const Step *step, Bodies *bodies, BodyId id) {
    continuous->released_in.items[id] = continuous->round;
    step->counters[TP_MOVES_CUT_SHORT] -= bodies->items[id].move_fraction < 1;
    bodies->items[id].move_fraction = 1;
    if (!(bodies->flags.items[id] & BODY_DEFLECTED)) array_push(&continuous->stopped, id);
    bodies->flags.items[id] |= BODY_DEFLECTED;
}

/// Afterwards only the bodies that were stopped count as deflected. Returns whether there are any.
static bool apply_times(Continuous *continuous, const Step *step, Bodies *bodies,
                        const Ids *deflected) {
    for (size_t i = 0; i < deflected->count; i++)
        bodies->flags.items[deflected->items[i]] &= (BodyFlags)~BODY_DEFLECTED;
    array_clear(&continuous->stopped);
    for (int thread = 0; thread < step->settings.threads; thread++) {
        TimeOfImpactList *found = &continuous->found[thread];
        while (found->times.count > 0) {
            TimeOfImpact stop = array_pop(&found->times);
            if (stop.fraction < 0) release_body(continuous, step, bodies, stop.a);
            stop_body(continuous, step, bodies, stop.a, stop.fraction);
            stop_body(continuous, step, bodies, stop.b, stop.fraction);
        }
    }
    for (size_t i = 0; i < continuous->stopped.count; i++)
        if (bodies->flags.items[continuous->stopped.items[i]] & BODY_REORIENTED)
            undo_rotation(continuous, bodies, continuous->stopped.items[i]);
    return continuous->stopped.count > 0;
}

static bool is_any_fast(const Bodies *bodies) {
    for (size_t i = 0; i < bodies->awake.count; i++)
        if (bodies->flags.items[bodies->awake.items[i]] & BODY_FAST) return true;
    return false;
}

void continuous_run(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                    BroadPhase *broad_phase) {
    broad_phase_find_pairs(broad_phase, step, bodies, pairs);
    broad_phase_forget_changes(broad_phase, bodies);
    if (!is_any_fast(bodies)) return;
    array_clear(&continuous->chunks);
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++)
        pair_chunks_add(&continuous->chunks, kind, 0, pairs->active[kind].count);
    array_reserve(&continuous->fast_pairs, continuous->chunks.count * CHUNK);
    array_resize(&continuous->released_in, bodies->count);
    continuous->first_round = continuous->round + 1;
    for (Phase phase = {continuous, step, bodies, .pairs = pairs}; phase.round < CONTINUOUS_ROUNDS;
         phase.round++) {
        continuous->round++;
        pool_run(step->pool, continuous->chunks.count, sweep_deflected_pairs, &phase);
        if (!apply_times(continuous, step, bodies,
                         phase.round == 0 ? &bodies->awake : &continuous->stopped))
            break;
    }
}
