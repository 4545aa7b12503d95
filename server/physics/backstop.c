#include "server/physics/backstop.h"

#include "server/physics/world.h"

/// Stopping one body can put it in the way of another. Rounds go on until none is stopped.
enum { MOST_ROUNDS = 32 };

void backstop_free(Backstop *backstop) {
    array_free(&backstop->fast);
    array_free(&backstop->stopped);
    array_free(&backstop->fast_pairs);
    array_free(&backstop->chunks);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++)
        array_free(&backstop->found[thread].stops);
}

void backstop_mark(tp_world *world, const Island *island) {
    const BodyId *ids = island_bodies(world, island);
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        BodyFlags *flags = &world->flags.items[ids[i]];
        if (island->contact_count > 0) *flags |= BODY_DEFLECTED;
        if (body->path_length > BACKSTOP_DEPTH * body->thickness) *flags |= BODY_FAST;
    }
}

bool backstop_cover_paths(tp_world *world) {
    Ids *fast = &world->backstop.fast;
    array_clear(fast);
    bool any_fast = false;
    for (size_t i = 0; i < world->awake.count; i++) {
        BodyFlags flags = world->flags.items[world->awake.items[i]];
        any_fast |= (flags & BODY_FAST) != 0;
        if (flags & BODY_FAST && flags & BODY_DEFLECTED) array_push(fast, world->awake.items[i]);
    }
    for (size_t first = 0; first < fast->count; first += CHUNK) {
        Bounds paths[CHUNK];
        size_t count = chunk_length(first, fast->count, CHUNK);
        world->kernels->bound_paths(world->bodies.items, &fast->items[first], count, true, paths);
        for (size_t i = 0; i < count; i++) {
            const Bounds *loose = &world->broad_phase.tree.bounds.items[fast->items[first + i]];
            if (bounds_overhang(&paths[i], loose) > 0)
                broad_phase_set_bounds(world, fast->items[first + i],
                                       bounds_union(paths[i], *loose));
        }
    }
    broad_phase_find_pairs(world);
    broad_phase_forget_changes(world);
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

static void sweep_deflected_pairs(void *context, size_t item, int thread) {
    tp_world *world = context;
    PairChunk chunk = world->backstop.chunks.items[item];
    Pair deflected[CHUNK];
    size_t count =
        pairs_with(BODY_DEFLECTED, world->flags.items,
                   &world->backstop.fast_pairs.items[chunk.first], chunk.count, deflected);
    if (count == 0) return;
    float fractions[CHUNK];
    world->kernels->find_stops(chunk.kind, world->bodies.items, deflected, count, fractions);
    for (size_t i = 0; i < count; i++)
        if (fractions[i] < 1)
            array_push(&world->backstop.found[thread].stops,
                       (Stop){deflected[i].a, deflected[i].b, fractions[i]});
}

static void list_fast_pairs(tp_world *world) {
    PairList *fast = &world->backstop.fast_pairs;
    array_clear(fast);
    array_clear(&world->backstop.chunks);
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        const PairList *active = &world->pairs.active[kind];
        size_t first = fast->count;
        array_reserve(fast, first + active->count);
        fast->count += pairs_with(BODY_FAST, world->flags.items, active->items, active->count,
                                  &fast->items[first]);
        pair_chunks_add(&world->backstop.chunks, kind, first, fast->count);
    }
}

/// A body keeps the least of its fractions, whatever the order in which threads found them.
static void stop_body(tp_world *world, BodyId id, float fraction) {
    BodyFlags *flags = &world->flags.items[id];
    Body *body = &world->bodies.items[id];
    if (!(*flags & BODY_FAST) || fraction >= body->allowed) return;
    if (*flags & BODY_TURNED_LATE) {
        if (!(*flags & BODY_DEFLECTED)) array_push(&world->backstop.stopped, id);
        *flags |= BODY_DEFLECTED;
        return;
    }
    world->counters[TP_MOVES_CUT_SHORT] += body->allowed == 1;
    body->allowed = fraction;
    if (!(*flags & BODY_DEFLECTED)) array_push(&world->backstop.stopped, id);
    *flags |= BODY_DEFLECTED;
}

/// Afterwards only the bodies that were stopped count as deflected. Returns whether there are any.
static bool apply_stops(tp_world *world, const Ids *deflected) {
    Backstop *backstop = &world->backstop;
    for (size_t i = 0; i < deflected->count; i++)
        world->flags.items[deflected->items[i]] &= (BodyFlags)~BODY_DEFLECTED;
    array_clear(&backstop->stopped);
    for (int thread = 0; thread < world->def.threads; thread++) {
        StopList *found = &backstop->found[thread];
        while (found->stops.count > 0) {
            Stop stop = array_pop(&found->stops);
            stop_body(world, stop.a, stop.fraction);
            stop_body(world, stop.b, stop.fraction);
        }
    }
    for (size_t i = 0; i < backstop->stopped.count; i++)
        if (world->flags.items[backstop->stopped.items[i]] & BODY_TURNED_LATE)
            late_impacts_undo_turn(world, backstop->stopped.items[i]);
    return backstop->stopped.count > 0;
}

void backstop_run(tp_world *world) {
    Backstop *backstop = &world->backstop;
    if (!backstop_cover_paths(world)) return;
    list_fast_pairs(world);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        pool_run(world->pool, backstop->chunks.count, sweep_deflected_pairs, world);
        if (!apply_stops(world, round == 0 ? &world->awake : &backstop->stopped)) break;
    }
}
