#include "server/physics/broad_phase.h"

#include "server/physics/sleep.h"
#include "server/physics/world.h"

enum {
    SEARCHES_PER_CHUNK = 64,
    /// The bodies that search in one step may each make an equal share of this many pairs with
    /// larger ones that search too, and at least LEAST_RIVALS. Without a limit, a scene with all
    /// its bodies in one place would fill the memory.
    ALL_RIVALS = 1 << 21,
    LEAST_RIVALS = 64,
};

/// Loose bounds reach this many steps further ahead, but no more than this many body sizes.
static const float LEAD_STEPS = 3, LEAD_SIZES = 1;

static float slack_of(const Body *body) {
    return float_min(0.2f * body->thickness, 0.1f);
}

static Bounds loosen(const Body *body, Bounds path) {
    float step = vec3_length(body->velocity) * STEP_SECONDS, size = 2 * body->thickness;
    float steps = LEAD_STEPS * step > LEAD_SIZES * size ? LEAD_SIZES * size / step : LEAD_STEPS;
    return bounds_sweep(bounds_grow(path, slack_of(body)),
                        vec3_scale(body->velocity, steps * STEP_SECONDS));
}

static Bounds next_path(const tp_world *world, BodyId id) {
    Bounds path[MAX_LANES];
    world->kernels->bound_paths(world->bodies.items, &id, 1, false, path);
    return path[0];
}

static void note_change(tp_world *world, BodyId id) {
    if (world->flags.items[id] & BODY_NEW_BOUNDS) return;
    world->flags.items[id] |= BODY_NEW_BOUNDS;
    array_push(&world->broad_phase.changed, id);
}

void broad_phase_free(BroadPhase *broad_phase) {
    tree_free(&broad_phase->tree);
    array_free(&broad_phase->searched);
    array_free(&broad_phase->changed);
    array_free(&broad_phase->runs);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++) {
        array_free(&broad_phase->searches[thread].found);
        array_free(&broad_phase->searches[thread].new_pairs);
    }
}

void broad_phase_add(tp_world *world, BodyId id) {
    BroadPhase *broad_phase = &world->broad_phase;
    Bounds path = next_path(world, id);
    bool is_static = world->flags.items[id] & BODY_STATIC;
    tree_insert(&broad_phase->tree, id, is_static ? path : loosen(&world->bodies.items[id], path));
    while (broad_phase->searched.count <= id) array_push(&broad_phase->searched, bounds_empty());
    note_change(world, id);
}

void broad_phase_remove(tp_world *world, BodyId id) {
    tree_remove(&world->broad_phase.tree, id);
    note_change(world, id);
}

bool broad_phase_outgrown(const tp_world *world, BodyId id, Bounds *path) {
    const Body *body = &world->bodies.items[id];
    const Bounds *loose = &world->broad_phase.tree.bounds.items[id];
    // Bounds that were made for a faster or a turning body bring needless pairs.
    float roomy = 3 * slack_of(body) + 2 * LEAD_STEPS * body->path_length;
    if (bounds_overhang(path, loose) <= 0 && bounds_overhang(loose, path) <= roomy) return false;
    *path = loosen(body, *path);
    return true;
}

void broad_phase_set_bounds(tp_world *world, BodyId id, Bounds bounds) {
    tree_move(&world->broad_phase.tree, id, bounds);
    note_change(world, id);
}

void broad_phase_follow(tp_world *world, BodyId id) {
    Bounds path = next_path(world, id);
    if (broad_phase_outgrown(world, id, &path)) broad_phase_set_bounds(world, id, path);
}

static bool reaches_ground(const Bounds *bounds) {
    return bounds->low.y < 0;
}

bool broad_phase_overlap(const tp_world *world, BodyId a, BodyId b) {
    const Bounds *bounds = world->broad_phase.tree.bounds.items;
    return a == GROUND ? reaches_ground(&bounds[b]) : bounds_overlap(&bounds[a], &bounds[b]);
}

/// Of two bodies that both search, the smaller takes the pair: it has fewer neighbours.
static bool is_smaller(const Bounds *bounds, BodyId id, BodyId other) {
    float size = bounds_longest_edge(&bounds[id]), other_size = bounds_longest_edge(&bounds[other]);
    return size < other_size || (size == other_size && id < other);
}

static void search_for(const tp_world *world, BodyId id, PairSearch *search) {
    const BroadPhase *broad_phase = &world->broad_phase;
    const Bounds *now = &broad_phase->tree.bounds.items[id],
                 *searched = broad_phase->searched.items;
    const BodyFlags *flags = world->flags.items;
    array_clear(&search->found);
    if (world->def.has_ground && reaches_ground(now) && !reaches_ground(&searched[id]))
        array_push(&search->found, GROUND);
    world->kernels->search_tree(&broad_phase->tree, now, &search->found);

    Ids *pairs = &search->new_pairs;
    array_reserve(pairs, pairs->count + 2 * search->found.count);
    for (size_t i = 0, rivals = 0; i < search->found.count; i++) {
        BodyId other = search->found.items[i];
        if (bounds_overlap(&searched[id], &searched[other])) continue;
        if (flags[id] & flags[other] & BODY_STATIC) continue;
        if (flags[other] & BODY_NEW_BOUNDS) {
            if (!is_smaller(broad_phase->tree.bounds.items, id, other)) continue;
            if (!(flags[other] & BODY_STATIC) && ++rivals > LEAST_RIVALS
                && rivals * broad_phase->changed.count > ALL_RIVALS) {
                search->refused++;
                continue;
            }
        }
        pairs->items[pairs->count++] = id;
        pairs->items[pairs->count++] = other;
    }
}

static void search_chunk(void *context, size_t chunk, int thread) {
    tp_world *world = context;
    BroadPhase *broad_phase = &world->broad_phase;
    PairSearch *search = &broad_phase->searches[thread];
    size_t first = chunk * SEARCHES_PER_CHUNK, first_pair = search->new_pairs.count;
    for (size_t i = 0; i < chunk_length(first, broad_phase->changed.count, SEARCHES_PER_CHUNK); i++)
        search_for(world, broad_phase->changed.items[first + i], search);
    broad_phase->runs.items[chunk] = (PairRun){thread, first_pair, search->new_pairs.count};
}

static void add_pair(tp_world *world, BodyId a, BodyId b) {
    pairs_add(&world->pairs, world->bodies.items, a, b);
    // A static body that appears among sleepers may be inside them.
    const BodyFlags new_static = BODY_STATIC | BODY_NEW_BOUNDS;
    if (world->flags.items[a] == new_static) sleep_wake(world, b);
    if (world->flags.items[b] == new_static) sleep_wake(world, a);
}

void broad_phase_find_pairs(tp_world *world) {
    BroadPhase *broad_phase = &world->broad_phase;
    tree_refit(&broad_phase->tree);
    size_t chunks = chunks_for(broad_phase->changed.count, SEARCHES_PER_CHUNK);
    array_reserve(&broad_phase->runs, chunks);
    for (int thread = 0; thread < world->def.threads; thread++)
        array_clear(&broad_phase->searches[thread].new_pairs);
    pool_run(world->pool, chunks, search_chunk, world);

    for (int thread = 0; thread < world->def.threads; thread++) {
        world->counters[TP_PAIRS_REFUSED] += broad_phase->searches[thread].refused;
        broad_phase->searches[thread].refused = 0;
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        PairRun run = broad_phase->runs.items[chunk];
        const BodyId *ids = broad_phase->searches[run.thread].new_pairs.items;
        for (size_t i = run.first; i < run.end; i += 2) add_pair(world, ids[i], ids[i + 1]);
    }
    for (size_t i = 0; i < broad_phase->changed.count; i++) {
        BodyId id = broad_phase->changed.items[i];
        broad_phase->searched.items[id] = broad_phase->tree.bounds.items[id];
    }
}

void broad_phase_forget_changes(tp_world *world) {
    Ids *changed = &world->broad_phase.changed;
    for (size_t i = 0; i < changed->count; i++)
        world->flags.items[changed->items[i]] &= (BodyFlags)~BODY_NEW_BOUNDS;
    array_clear(changed);
}
