#include "server/physics/collision/broad_phase.h"

#include "server/physics/collision/kernels.h"
#include "server/physics/collision/wake.h"
#include "server/physics/dynamics/filters.h"

/// What broad_phase_find_pairs works on, for its jobs.
typedef struct {
    BroadPhase *broad_phase;
    const Step *step;
    const Bodies *bodies;
} Phase;

enum {
    SEARCHES_PER_CHUNK = 64,
};

static float slack_of(const Body *body) {
    return float_min(BOUNDS_SLACK_SHARE * body->inner_radius, MAX_BOUNDS_SLACK);
}

static Bounds loosen(const Step *step, const Body *body, Bounds path) {
    float move = vec3_length(body->velocity) * step->seconds, size = 2 * body->inner_radius;
    float steps = LEAD_STEPS * move > size ? size / move : LEAD_STEPS;
    return bounds_sweep(bounds_grow(path, slack_of(body)),
                        vec3_scale(body->velocity, steps * step->seconds));
}

static Bounds next_path(const Step *step, const Bodies *bodies, BodyId id) {
    Bounds path[MAX_LANES];
    step->collision->bound_paths(step, bodies->items, &id, 1, false, path);
    return path[0];
}

static void note_change(BroadPhase *broad_phase, Bodies *bodies, BodyId id) {
    if (bodies->flags.items[id] & BODY_NEW_BOUNDS) return;
    bodies->flags.items[id] |= BODY_NEW_BOUNDS;
    array_push(&broad_phase->changed, id);
}

void broad_phase_free(BroadPhase *broad_phase) {
    tree_free(&broad_phase->tree);
    array_free(&broad_phase->searched);
    array_free(&broad_phase->changed);
    array_free(&broad_phase->kept.keys);
    array_free(&broad_phase->runs);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++) {
        array_free(&broad_phase->searches[thread].found);
        array_free(&broad_phase->searches[thread].new_pairs);
    }
}

static Bounds first_bounds(const Step *step, const Bodies *bodies, BodyId id) {
    Bounds path = next_path(step, bodies, id);
    return bodies->flags.items[id] & MOTION_STATIC ? path : loosen(step, &bodies->items[id], path);
}

void broad_phase_add(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id) {
    tree_insert(&broad_phase->tree, id, first_bounds(step, bodies, id));
    while (broad_phase->searched.count <= id) array_push(&broad_phase->searched, bounds_empty());
    note_change(broad_phase, bodies, id);
}

void broad_phase_remove(BroadPhase *broad_phase, Bodies *bodies, BodyId id) {
    tree_remove(&broad_phase->tree, id);
    note_change(broad_phase, bodies, id);
}

bool broad_phase_outgrown(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                          BodyId id, Bounds *path) {
    const Body *body = &bodies->items[id];
    const Bounds *loose = &broad_phase->tree.bounds.items[id];
    // Bounds that were made for a faster or a turning body bring needless pairs.
    float too_loose = 3 * slack_of(body) + 2 * LEAD_STEPS * body->path_length;
    if (bounds_overhang(path, loose) <= 0 && bounds_overhang(loose, path) <= too_loose)
        return false;
    *path = loosen(step, body, *path);
    return true;
}

void broad_phase_set_bounds(BroadPhase *broad_phase, Bodies *bodies, BodyId id, Bounds bounds) {
    tree_move(&broad_phase->tree, id, bounds);
    note_change(broad_phase, bodies, id);
}

void broad_phase_follow(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id) {
    if (bodies->flags.items[id] & BODY_CARRIER) return;
    Bounds path = next_path(step, bodies, id);
    if (broad_phase_outgrown(broad_phase, step, bodies, id, &path))
        broad_phase_set_bounds(broad_phase, bodies, id, path);
}

void broad_phase_place(BroadPhase *broad_phase, const Step *step, Bodies *bodies, BodyId id) {
    broad_phase_set_bounds(broad_phase, bodies, id, first_bounds(step, bodies, id));
}

/// With no bounds from the last search, all that it overlaps is found anew.
void broad_phase_revisit(BroadPhase *broad_phase, Bodies *bodies, Pairs *pairs, BodyId id) {
    assert(id != GROUND);
    wake_touching(bodies, pairs, id);
    bodies->items[id].sleep_time = 0;
    bodies->flags.items[id] |= BODY_REVISITED;
    broad_phase->searched.items[id] = bounds_empty();
    broad_phase->has_revisits = true;
    note_change(broad_phase, bodies, id);
}

/// Returns whether the pair stays. One whose body was placed forgets its forces.
static bool revisit_pair(BroadPhase *broad_phase, Bodies *bodies, Pair *pair, Ids *to_wake) {
    const BodyId ids[2] = {pair->a, pair->b};
    if ((bodies->flags.items[pair->a] | bodies->flags.items[pair->b]) & BODY_GONE) return true;
    bool stays = bodies_may_collide(bodies, pair->a, pair->b);
    for (int side = 0; side < 2; side++) {
        bool is_placed = bodies->extras.items[ids[side]].is_placed;
        if ((pair->touched && !stays) || (is_placed && !bodies_is_dynamic(bodies, ids[side])))
            array_push(to_wake, ids[!side]);
        pair->touched &= !is_placed;
    }
    if (stays) pair_set_add(&broad_phase->kept, pair->a, pair->b);
    return stays;
}

static void revisit_pairs(BroadPhase *broad_phase, Bodies *bodies, Pairs *pairs) {
    Ids *to_wake = &broad_phase->searches[0].found;
    array_clear(to_wake);
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        PairList *list = &pairs->active[kind];
        size_t count = 0;
        for (size_t i = 0; i < list->count; i++) {
            Pair pair = list->items[i];
            bool is_revisited =
                (bodies->flags.items[pair.a] | bodies->flags.items[pair.b]) & BODY_REVISITED;
            if (is_revisited && pair_is_general(kind))
                pairs->extras.items[pair.slot].memory = (PairMemory){0};
            if (!is_revisited || revisit_pair(broad_phase, bodies, &pair, to_wake))
                list->items[count++] = pair;
            else
                pairs_drop(pairs, pair);
        }
        list->count = count;
    }
    for (size_t i = 0; i < pairs->sensed.count; i++) {
        SensorPair pair = pairs->sensed.items[i];
        if ((bodies->flags.items[pair.sensor] | bodies->flags.items[pair.visitor]) & BODY_REVISITED)
            pair_set_add(&broad_phase->kept, pair.sensor, pair.visitor);
    }
    for (size_t i = 0; i < to_wake->count; i++) wake_body(bodies, pairs, to_wake->items[i]);
}

static bool reaches_ground(const Bounds *bounds) {
    return bounds->low.y < 0;
}

bool broad_phase_overlap(const BroadPhase *broad_phase, BodyId a, BodyId b) {
    const Bounds *bounds = broad_phase->tree.bounds.items;
    return a == GROUND ? reaches_ground(&bounds[b]) : bounds_overlap(&bounds[a], &bounds[b]);
}

/// Of two bodies that both search, the smaller takes the pair: it has fewer neighbours.
static bool is_smaller(const Bounds *bounds, BodyId id, BodyId other) {
    float size = bounds_longest_edge(&bounds[id]), other_size = bounds_longest_edge(&bounds[other]);
    return size < other_size || (size == other_size && id < other);
}

static void search_for(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                       BodyId id, PairSearch *search) {
    const Bounds *now = &broad_phase->tree.bounds.items[id],
                 *searched = broad_phase->searched.items;
    const BodyFlags *flags = bodies->flags.items;
    array_clear(&search->found);
    if (step->settings.has_ground && reaches_ground(now) && !reaches_ground(&searched[id]))
        array_push(&search->found, GROUND);
    step->collision->search_tree(&broad_phase->tree, now, &search->found);

    Ids *pairs = &search->new_pairs;
    array_reserve(pairs, pairs->count + 2 * search->found.count);
    for (size_t i = 0, made = 0; i < search->found.count; i++) {
        BodyId other = search->found.items[i];
        if (bounds_overlap(&searched[id], &searched[other])) continue;
        if (!bodies_may_collide(bodies, id, other) && !bodies_may_sense(bodies, id, other))
            continue;
        if (flags[other] & BODY_NEW_BOUNDS) {
            if (!is_smaller(broad_phase->tree.bounds.items, id, other)) continue;
            if (flags[other] & MOTION_DYNAMIC && ++made > MIN_NEW_PAIRS_EACH
                && made * broad_phase->changed.count > MAX_NEW_PAIRS) {
                search->refused++;
                continue;
            }
        }
        pairs->items[pairs->count++] = id;
        pairs->items[pairs->count++] = other;
    }
}

static void search_chunk(void *context, size_t chunk, int thread) {
    const Phase *phase = context;
    BroadPhase *broad_phase = phase->broad_phase;
    PairSearch *search = &broad_phase->searches[thread];
    size_t first = chunk * SEARCHES_PER_CHUNK, first_pair = search->new_pairs.count;
    for (size_t i = 0; i < chunk_length(first, broad_phase->changed.count, SEARCHES_PER_CHUNK); i++)
        search_for(phase->broad_phase, phase->step, phase->bodies,
                   broad_phase->changed.items[first + i], search);
    broad_phase->runs.items[chunk] = (PairRun){thread, first_pair, search->new_pairs.count};
}

static void add_pair(BroadPhase *broad_phase, Bodies *bodies, Pairs *pairs, BodyId a, BodyId b) {
    if (broad_phase->has_revisits && pair_set_has(&broad_phase->kept, a, b)) return;
    if ((bodies->flags.items[a] | bodies->flags.items[b]) & BODY_SENSOR) {
        BodyId sensor = bodies->flags.items[a] & BODY_SENSOR ? a : b;
        array_push(&pairs->sensed, (SensorPair){.sensor = sensor, .visitor = sensor == a ? b : a});
        return;
    }
    pairs_add(pairs, bodies, a, b);
    // A body that appears among sleepers, and is not awake itself, may be inside them.
    const BodyFlags telling = MOTION_DYNAMIC | BODY_AWAKE | BODY_NEW_BOUNDS;
    if ((bodies->flags.items[a] & telling) == BODY_NEW_BOUNDS) wake_body(bodies, pairs, b);
    if ((bodies->flags.items[b] & telling) == BODY_NEW_BOUNDS) wake_body(bodies, pairs, a);
}

void broad_phase_find_pairs(BroadPhase *broad_phase, const Step *step, Bodies *bodies,
                            Pairs *pairs) {
    Phase phase = {broad_phase, step, bodies};
    tree_refit(&broad_phase->tree);
    if (broad_phase->has_revisits) revisit_pairs(broad_phase, bodies, pairs);
    size_t chunks = chunks_for(broad_phase->changed.count, SEARCHES_PER_CHUNK);
    array_reserve(&broad_phase->runs, chunks);
    for (int thread = 0; thread < step->settings.threads; thread++)
        array_clear(&broad_phase->searches[thread].new_pairs);
    pool_run(step->pool, chunks, search_chunk, &phase);

    for (int thread = 0; thread < step->settings.threads; thread++) {
        step->counters[TP_PAIRS_REFUSED] += broad_phase->searches[thread].refused;
        broad_phase->searches[thread].refused = 0;
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        PairRun run = broad_phase->runs.items[chunk];
        const BodyId *ids = broad_phase->searches[run.thread].new_pairs.items;
        for (size_t i = run.first; i < run.end; i += 2)
            add_pair(broad_phase, bodies, pairs, ids[i], ids[i + 1]);
    }
    pair_set_clear(&broad_phase->kept);
    for (size_t i = 0; i < broad_phase->changed.count; i++) {
        BodyId id = broad_phase->changed.items[i];
        broad_phase->searched.items[id] = broad_phase->tree.bounds.items[id];
    }
}

void broad_phase_forget_changes(BroadPhase *broad_phase, Bodies *bodies) {
    Ids *changed = &broad_phase->changed;
    for (size_t i = 0; i < changed->count; i++)
        bodies->flags.items[changed->items[i]] &= (BodyFlags) ~(BODY_NEW_BOUNDS | BODY_REVISITED);
    array_clear(changed);
    broad_phase->has_revisits = false;
}
