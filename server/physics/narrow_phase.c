#include "server/physics/narrow_phase.h"

#include <string.h>

#include "server/physics/seams.h"
#include "server/physics/sleep.h"
#include "server/physics/world.h"

void narrow_phase_free(NarrowPhase *narrow_phase) {
    array_free(&narrow_phase->chunks);
    array_free(&narrow_phase->results);
    array_free(&narrow_phase->contacts);
}

static bool has_parted(const tp_world *world, const Pair *pair) {
    BodyFlags either = world->flags.items[pair->a] | world->flags.items[pair->b];
    return either & BODY_NEW_BOUNDS && !broad_phase_overlap(world, pair->a, pair->b);
}

/// Moves the pairs that have parted or gone to sleep behind the rest, and returns how many stay.
static size_t sift_pairs(const tp_world *world, Pair *pairs, size_t count, bool *all_awake) {
    const BodyFlags *flags = world->flags.items;
    Pair leaving[CHUNK];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Pair pair = pairs[i];
        bool stays = (flags[pair.a] | flags[pair.b]) & BODY_AWAKE && !has_parted(world, &pair);
        *all_awake &= (pair.a == GROUND ? BODY_AWAKE : flags[pair.a]) & flags[pair.b] & BODY_AWAKE;
        if (stays)
            pairs[kept++] = pair;
        else
            leaving[i - kept] = pair;
    }
    memcpy(&pairs[kept], leaving, (count - kept) * sizeof *pairs);
    return kept;
}

static void collide_chunk(void *context, size_t item, int thread) {

    tp_world *world = context;
    NarrowPhase *narrow_phase = &world->narrow_phase;
    size_t index = narrow_phase->first_new_chunk + item;
    PairChunk chunk = narrow_phase->chunks.items[index];
    Pair *pairs = &world->pairs.active[chunk.kind].items[chunk.first];

    ChunkResult result = {.all_awake = true};
    Contact *contacts = &narrow_phase->contacts.items[index * CHUNK];
    result.kept = sift_pairs(world, pairs, chunk.count, &result.all_awake);
    result.contact_count =
        world->kernels->find_contacts(chunk.kind, world->bodies.items, world->pairs.manifolds.items,
                                      pairs, result.kept, contacts);
    if (!result.all_awake && chunk.kind >= BOX_BOX)
        result.contact_count = seams_remove_ghosts(world, contacts, result.contact_count,
                                                   &world->broad_phase.searches[thread].found);
    narrow_phase->results.items[index] = result;
}

/// Closes up the active lists. `settled` counts each kind's pairs that are done with for this step.
static void remove_leaving_pairs(tp_world *world, size_t settled[PAIR_KIND_COUNT]) {
    const NarrowPhase *narrow_phase = &world->narrow_phase;
    for (size_t i = narrow_phase->first_new_chunk; i < narrow_phase->chunks.count; i++) {
        PairChunk chunk = narrow_phase->chunks.items[i];
        Pair *pairs = world->pairs.active[chunk.kind].items;
        size_t kept = narrow_phase->results.items[i].kept;
        for (const Pair *pair = &pairs[chunk.first + kept];
             pair < &pairs[chunk.first + chunk.count]; pair++) {
            if (has_parted(world, pair))
                pairs_drop(&world->pairs, *pair);
            else
                pairs_make_dormant(&world->pairs, *pair);
        }
        if (settled[chunk.kind] != chunk.first)
            memmove(&pairs[settled[chunk.kind]], &pairs[chunk.first], kept * sizeof *pairs);
        settled[chunk.kind] += kept;
    }
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++)
        world->pairs.active[kind].count = settled[kind];
}

static void wake_touched_bodies(tp_world *world) {
    const NarrowPhase *narrow_phase = &world->narrow_phase;
    for (size_t i = narrow_phase->first_new_chunk; i < narrow_phase->chunks.count; i++) {
        ChunkResult result = narrow_phase->results.items[i];
        const Contact *contacts = &narrow_phase->contacts.items[i * CHUNK];
        for (size_t j = 0; !result.all_awake && j < result.contact_count; j++) {
            sleep_wake(world, contacts[j].a);
            sleep_wake(world, contacts[j].b);
        }
    }
}

/// Waking revives pairs, and those need another round.
void narrow_phase_run(tp_world *world) {
    NarrowPhase *narrow_phase = &world->narrow_phase;
    size_t settled[PAIR_KIND_COUNT] = {0};
    array_clear(&narrow_phase->chunks);
    for (;;) {
        narrow_phase->first_new_chunk = narrow_phase->chunks.count;
        for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++)
            pair_chunks_add(&narrow_phase->chunks, kind, settled[kind],
                            world->pairs.active[kind].count);
        size_t chunks = narrow_phase->chunks.count;
        if (chunks == narrow_phase->first_new_chunk) break;
        array_reserve(&narrow_phase->results, chunks);
        array_reserve(&narrow_phase->contacts, chunks * CHUNK);
        pool_run(world->pool, chunks - narrow_phase->first_new_chunk, collide_chunk, world);
        remove_leaving_pairs(world, settled);
        wake_touched_bodies(world);
    }
}
