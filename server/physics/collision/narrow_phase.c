#include "server/physics/collision/narrow_phase.h"

#include <string.h>

#include "server/physics/collision/inner_edges.h"
#include "server/physics/collision/kernels.h"
#include "server/physics/collision/wake.h"

/// What narrow_phase_run works on, for its jobs.
typedef struct {
    NarrowPhase *narrow_phase;
    const Step *step;
    const Bodies *bodies;
    Pairs *pairs;
    const BroadPhase *broad_phase;
} Phase;

void narrow_phase_free(NarrowPhase *narrow_phase) {
    array_free(&narrow_phase->chunks);
    array_free(&narrow_phase->results);
    array_free(&narrow_phase->contacts);
    array_free(&narrow_phase->late);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++) {
        array_free(&narrow_phase->scratch[thread].found);
        general_scratch_free(&narrow_phase->scratch[thread].general);
    }
}

static bool has_parted(const BroadPhase *broad_phase, const Bodies *bodies, const Pair *pair) {
    BodyFlags either = bodies->flags.items[pair->a] | bodies->flags.items[pair->b];
    return either & BODY_NEW_BOUNDS && !broad_phase_overlap(broad_phase, pair->a, pair->b);
}

/// Moves the pairs that have parted or gone to sleep behind the rest, and returns how many stay.
static size_t sift_pairs(const BroadPhase *broad_phase, const Bodies *bodies, Pair *pairs,
                         size_t count, bool *all_awake) {
    const BodyFlags *flags = bodies->flags.items;
    Pair leaving[CHUNK];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Pair pair = pairs[i];
        bool stays =
            (flags[pair.a] | flags[pair.b]) & BODY_AWAKE && !has_parted(broad_phase, bodies, &pair);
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
    const Phase *phase = context;
    NarrowPhase *narrow_phase = phase->narrow_phase;
    size_t index = narrow_phase->first_new_chunk + item;
    PairChunk chunk = narrow_phase->chunks.items[index];
    Pair *pairs = &phase->pairs->active[chunk.kind].items[chunk.first];

    ChunkResult result = {.all_awake = true};
    Contact *contacts = &narrow_phase->contacts.items[index * CHUNK];
    result.kept =
        sift_pairs(phase->broad_phase, phase->bodies, pairs, chunk.count, &result.all_awake);
    GeneralScratch *general = &narrow_phase->scratch[thread].general;
    result.late = (PairRun){.thread = thread, .first = general->late.count};
    result.contact_count = pair_is_general(chunk.kind)
                               ? general_find_contacts(general, phase->step, &phase->bodies->shapes,
                                                       phase->bodies->items, phase->pairs, pairs,
                                                       result.kept, contacts)
                               : phase->step->collision->find_contacts(
                                   phase->step, chunk.kind, phase->bodies->items,
                                   phase->pairs->manifolds.items, pairs, result.kept, contacts);
    result.late.end = general->late.count;
    if (!result.all_awake && chunk.kind >= BOX_BOX)
        result.contact_count = inner_edges_remove_ghosts(
            phase->broad_phase, phase->step, phase->bodies, phase->pairs->manifolds.items, contacts,
            result.contact_count, &narrow_phase->scratch[thread].found);
    narrow_phase->results.items[index] = result;
}

/// Closes up the active lists. `settled` counts each kind's pairs that are done with for this step.
static void remove_leaving_pairs(const Phase *phase, size_t settled[PAIR_KIND_COUNT]) {
    const NarrowPhase *narrow_phase = phase->narrow_phase;
    for (size_t i = narrow_phase->first_new_chunk; i < narrow_phase->chunks.count; i++) {
        PairChunk chunk = narrow_phase->chunks.items[i];
        Pair *pairs = phase->pairs->active[chunk.kind].items;
        size_t kept = narrow_phase->results.items[i].kept;
        for (const Pair *pair = &pairs[chunk.first + kept];
             pair < &pairs[chunk.first + chunk.count]; pair++) {
            if (has_parted(phase->broad_phase, phase->bodies, pair))
                pairs_drop(phase->pairs, *pair);
            else
                pairs_make_dormant(phase->pairs, *pair);
        }
        if (settled[chunk.kind] != chunk.first)
            memmove(&pairs[settled[chunk.kind]], &pairs[chunk.first], kept * sizeof *pairs);
        settled[chunk.kind] += kept;
    }
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++)
        phase->pairs->active[kind].count = settled[kind];
}

/// Their contacts go in further chunks, which have no pairs.
static void finish_late_touches(const Phase *phase) {
    NarrowPhase *narrow_phase = phase->narrow_phase;
    array_clear(&narrow_phase->late);
    for (size_t i = narrow_phase->first_new_chunk; i < narrow_phase->chunks.count; i++) {
        PairRun run = narrow_phase->results.items[i].late;
        for (size_t j = run.first; j < run.end; j++)
            array_push(&narrow_phase->late,
                       narrow_phase->scratch[run.thread].general.late.items[j]);
    }
    for (int thread = 0; thread < phase->step->settings.threads; thread++) {
        GeneralScratch *general = &narrow_phase->scratch[thread].general;
        phase->step->counters[TP_CONTACTS_DROPPED] += general->dropped;
        general->dropped = 0;
        array_clear(&general->late);
    }
    for (size_t first = 0; first < narrow_phase->late.count; first += CHUNK) {
        size_t index = narrow_phase->chunks.count;
        array_push(&narrow_phase->chunks, (PairChunk){.kind = COMPOSITE_PAIR});
        Contact *contacts =
            array_reserve(&narrow_phase->contacts, (index + 1) * CHUNK) + index * CHUNK;
        size_t count = general_finish_late(
            phase->step, phase->bodies->items, phase->pairs, &narrow_phase->late.items[first],
            chunk_length(first, narrow_phase->late.count, CHUNK), contacts);
        count = inner_edges_remove_ghosts(phase->broad_phase, phase->step, phase->bodies,
                                          phase->pairs->manifolds.items, contacts, count,
                                          &narrow_phase->scratch[0].found);
        array_reserve(&narrow_phase->results, index + 1)[index] =
            (ChunkResult){.contact_count = count};
    }
}

static void wake_touched_bodies(const NarrowPhase *narrow_phase, Bodies *bodies, Pairs *pairs) {
    for (size_t i = narrow_phase->first_new_chunk; i < narrow_phase->chunks.count; i++) {
        ChunkResult result = narrow_phase->results.items[i];
        const Contact *contacts = &narrow_phase->contacts.items[i * CHUNK];
        for (size_t j = 0; !result.all_awake && j < result.contact_count; j++) {
            wake_body(bodies, pairs, contacts[j].a);
            wake_body(bodies, pairs, contacts[j].b);
        }
    }
}

void narrow_phase_run(NarrowPhase *narrow_phase, const Step *step, Bodies *bodies, Pairs *pairs,
                      const BroadPhase *broad_phase) {
    memset(narrow_phase->settled, 0, sizeof narrow_phase->settled);
    array_clear(&narrow_phase->chunks);
    for (size_t slot = 0; pairs->has_new_materials && slot < pairs->extras.count; slot++)
        pairs->extras.items[slot].memory.allowance = 0;
    pairs->has_new_materials = false;
    narrow_phase_resume(narrow_phase, step, bodies, pairs, broad_phase);
}

/// Waking revives pairs, and those need another round.
void narrow_phase_resume(NarrowPhase *narrow_phase, const Step *step, Bodies *bodies, Pairs *pairs,
                         const BroadPhase *broad_phase) {
    Phase phase = {narrow_phase, step, bodies, pairs, broad_phase};
    size_t *settled = narrow_phase->settled;
    for (;;) {
        narrow_phase->first_new_chunk = narrow_phase->chunks.count;
        for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++)
            pair_chunks_add(&narrow_phase->chunks, kind, settled[kind], pairs->active[kind].count);
        size_t chunks = narrow_phase->chunks.count;
        if (chunks == narrow_phase->first_new_chunk) break;
        array_reserve(&narrow_phase->results, chunks);
        array_reserve(&narrow_phase->contacts, chunks * CHUNK);
        pool_run(step->pool, chunks - narrow_phase->first_new_chunk, collide_chunk, &phase);
        remove_leaving_pairs(&phase, settled);
        finish_late_touches(&phase);
        wake_touched_bodies(narrow_phase, bodies, pairs);
    }
}
