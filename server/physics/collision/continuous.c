#include "server/physics/collision/continuous.h"

#include "server/physics/collision/kernels.h"

/// What continuous_run works on, for its jobs.
typedef struct {
    Continuous *continuous;
    const Step *step;
    const Bodies *bodies;
} Phase;

void continuous_free(Continuous *continuous) {
    array_free(&continuous->fast);
    array_free(&continuous->stopped);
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
        if (body->path_length > CONTINUOUS_DEPTH * body->inner_radius) *flags |= BODY_FAST;
    }
}

bool continuous_cover_paths(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                            BroadPhase *broad_phase) {
    Ids *fast = &continuous->fast;
    array_clear(fast);
    bool any_fast = false;
    for (size_t i = 0; i < bodies->awake.count; i++) {
        BodyFlags flags = bodies->flags.items[bodies->awake.items[i]];
        any_fast |= (flags & BODY_FAST) != 0;
        if (flags & BODY_FAST && flags & BODY_DEFLECTED) array_push(fast, bodies->awake.items[i]);
    }
    for (size_t first = 0; first < fast->count; first += CHUNK) {
        Bounds paths[CHUNK];
        size_t count = chunk_length(first, fast->count, CHUNK);
        step->collision->bound_paths(step, bodies->items, &fast->items[first], count, true, paths);
        for (size_t i = 0; i < count; i++) {
            const Bounds *loose = &broad_phase->tree.bounds.items[fast->items[first + i]];
            if (bounds_overhang(&paths[i], loose) > 0)
                broad_phase_set_bounds(broad_phase, bodies, fast->items[first + i],
                                       bounds_union(paths[i], *loose));
        }
    }
    broad_phase_find_pairs(broad_phase, step, bodies, pairs);
    broad_phase_forget_changes(broad_phase, bodies);
    return any_fast;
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

/// The body, or GROUND if it goes on. To stop a jointed body is to stop its whole mechanism, which
/// is done only for what cannot give way.
static BodyId stoppable(const Bodies *bodies, BodyId id, BodyId obstacle) {
    return bodies->flags.items[id] & BODY_JOINTED && bodies_is_dynamic(bodies, obstacle) ? GROUND
                                                                                         : id;
}

static void sweep_deflected_pairs(void *context, size_t item, int thread) {
    const Phase *phase = context;
    PairChunk chunk = phase->continuous->chunks.items[item];
    Pair deflected[CHUNK];
    size_t count =
        pairs_with(BODY_DEFLECTED, phase->bodies->flags.items,
                   &phase->continuous->fast_pairs.items[chunk.first], chunk.count, deflected);
    if (count == 0) return;
    float fractions[CHUNK];
    phase->step->collision->find_times_of_impact(phase->step, chunk.kind, phase->bodies->items,
                                                 deflected, count, fractions);
    for (size_t i = 0; i < count; i++)
        if (fractions[i] < 1)
            array_push(&phase->continuous->found[thread].times,
                       (TimeOfImpact){stoppable(phase->bodies, deflected[i].a, deflected[i].b),
                                      stoppable(phase->bodies, deflected[i].b, deflected[i].a),
                                      fractions[i]});
}

static void list_fast_pairs(Continuous *continuous, const Bodies *bodies, const Pairs *pairs) {
    PairList *fast = &continuous->fast_pairs;
    array_clear(fast);
    array_clear(&continuous->chunks);
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        const PairList *active = &pairs->active[kind];
        size_t first = fast->count;
        array_reserve(fast, first + active->count);
        fast->count += pairs_with(BODY_FAST, bodies->flags.items, active->items, active->count,
                                  &fast->items[first]);
        pair_chunks_add(&continuous->chunks, kind, first, fast->count);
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
    if (!(*flags & BODY_FAST) || fraction >= body->move_fraction) return;
    if (*flags & BODY_REORIENTED) {
        if (!(*flags & BODY_DEFLECTED)) array_push(&continuous->stopped, id);
        *flags |= BODY_DEFLECTED;
        return;
    }
    step->counters[TP_MOVES_CUT_SHORT] += body->move_fraction == 1;
    body->move_fraction = fraction;
    if (!(*flags & BODY_DEFLECTED)) array_push(&continuous->stopped, id);
    *flags |= BODY_DEFLECTED;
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
            stop_body(continuous, step, bodies, stop.a, stop.fraction);
            stop_body(continuous, step, bodies, stop.b, stop.fraction);
        }
    }
    for (size_t i = 0; i < continuous->stopped.count; i++)
        if (bodies->flags.items[continuous->stopped.items[i]] & BODY_REORIENTED)
            undo_rotation(continuous, bodies, continuous->stopped.items[i]);
    return continuous->stopped.count > 0;
}

void continuous_run(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                    BroadPhase *broad_phase) {
    Phase phase = {continuous, step, bodies};
    if (!continuous_cover_paths(continuous, step, bodies, pairs, broad_phase)) return;
    list_fast_pairs(continuous, bodies, pairs);
    for (int round = 0; round < CONTINUOUS_ROUNDS; round++) {
        pool_run(step->pool, continuous->chunks.count, sweep_deflected_pairs, &phase);
        if (!apply_times(continuous, step, bodies,
                         round == 0 ? &bodies->awake : &continuous->stopped))
            break;
    }
}
