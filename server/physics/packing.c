#include "server/physics/packing.h"

#include <string.h>

#include "server/physics/world.h"

/// Colours that a body's bit mask can hold. Beyond them each of its contacts takes a new one.
enum { MASK_COLOURS = 32 };

/// A large batch has a power of two of regions, with at least this many contacts to each.
enum { REGION_CONTACTS = 1024 };

#define NO_COLOUR UINT32_MAX

/// m/s at which overlaps are undone.
static const float FASTEST_PUSH = 1.25f, SLOWEST_PUSH = 0.2f;

void packing_free(Packing *packing) {
    void *blocks[] = {
        packing->run_starts.items, packing->ids.items,           packing->slots.items,
        packing->rows_a.items,     packing->rows_b.items,        packing->first_touch.items,
        packing->airborne.items,   packing->inverse_mass.items,  packing->velocity.items,
        packing->travel.items,     packing->boost.items,         packing->guess.items,
        packing->links.items,      packing->bundles.items,       packing->pushes.items,
        packing->points.items,     packing->colours_taken.items, packing->overflow.items,
        packing->bucket_of.items,  packing->bucket_next.items,   packing->bent_at.items,
    };
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

static void reserve_lists(Packing *packing, const Island *islands, size_t count) {
    const Island *last = &islands[count - 1];
    size_t rows = last->first_body + last->body_count - islands->first_body + MAX_LANES;
    size_t contacts = last->first_contact + last->contact_count - islands->first_contact;
    Batch *batch = &packing->batch;
    batch->ids = array_reserve(&packing->ids, rows);
    batch->first_touch = array_reserve(&packing->first_touch, rows);
    batch->bent_at = array_reserve(&packing->bent_at, rows);
    batch->airborne = array_reserve(&packing->airborne, rows);
    batch->links = array_reserve(&packing->links, contacts);
}

static uint32_t join_row(Batch *batch, const tp_world *world, BodyId id, const Contact *contact) {
    if (world->flags.items[id] & BODY_STATIC) return NO_ROW;
    uint32_t row = world->solver.row_of.items[id];
    batch->first_touch[row] = float_min(batch->first_touch[row], contact->time);
    batch->airborne[row] = float_min(batch->airborne[row], contact->load > 0 ? 0 : 1);
    return row;
}

/// The speeds of a row of overlaps add up, so an island with many undoes each more slowly.
static float push_for(const tp_world *world, const Island *island) {
    size_t deep = 0;
    for (size_t i = 0; i < island->contact_count; i++)
        deep += island_contact(world, island, i)->deep;
    if (deep > island->body_count) deep = island->body_count;
    return float_max(FASTEST_PUSH / float_max(1, 0.5f * (float)deep), SLOWEST_PUSH);
}

static void add_island(Batch *batch, tp_world *world, Island *island) {
    for (size_t i = 0; i < island->body_count; i++) {
        size_t row = batch->body_count++;
        batch->ids[row] = island_bodies(world, island)[i];
        batch->first_touch[row] = island->contact_count > 0 ? NEVER : 0;
        batch->airborne[row] = 1;
        batch->bent_at[row] = 0;
        world->solver.row_of.items[batch->ids[row]] = (uint32_t)row;
    }
    float push = push_for(world, island);
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(world, island, i);
        batch->links[batch->link_count++] = (Link){contact,
                                                   join_row(batch, world, contact->a, contact),
                                                   join_row(batch, world, contact->b, contact),
                                                   island,
                                                   0,
                                                   push};
    }
}

static void pad_rows(Batch *batch) {
    batch->body_rows = chunks_for(batch->body_count, MAX_LANES) * MAX_LANES;
    for (size_t row = batch->body_count; row < batch->body_rows; row++) {
        batch->ids[row] = batch->ids[row - 1];
        batch->first_touch[row] = batch->first_touch[row - 1];
        batch->bent_at[row] = 0;
        batch->airborne[row] = batch->airborne[row - 1];
    }
}

static void divide_into_regions(Packing *packing) {
    uint32_t regions = 1;
    while (regions < TP_MAX_THREADS
           && 2 * (size_t)regions * REGION_CONTACTS <= packing->batch.link_count)
        regions *= 2;
    packing->regions = regions > 1 ? regions : 0;
    packing->region_rows = (uint32_t)chunks_for(packing->batch.body_count, regions);
}

/// The first colour that neither body has yet. A body that was made inside dozens of others gets
/// out of those first, and its further overlaps have no colour until then.
static uint32_t take_colour(Packing *packing, const Link *link) {
    uint32_t a = link->row_a == NO_ROW ? link->row_b : link->row_a,
             b = link->row_b == NO_ROW ? a : link->row_b;
    uint32_t *taken = packing->colours_taken.items, *overflow = packing->overflow.items;
    uint32_t vacant = ~(taken[a] | taken[b]);
    if (vacant == 0 && link->contact->deep && a != b) return NO_COLOUR;
    if (vacant == 0) {
        overflow[a] = overflow[b] = (overflow[a] > overflow[b] ? overflow[a] : overflow[b]) + 1;
        return MASK_COLOURS - 1 + overflow[a];
    }
    uint32_t colour = (uint32_t)__builtin_ctz(vacant);
    taken[a] |= 1U << colour;
    taken[b] |= 1U << colour;
    return colour;
}

/// Each region has a group for each of a mask's colours, the first colour last. After those comes
/// a group for each colour of the contacts that lie in no one region.
static uint32_t group_of(const Packing *packing, const Link *link, uint32_t colour) {
    uint32_t a = link->row_a == NO_ROW ? link->row_b : link->row_a,
             b = link->row_b == NO_ROW ? a : link->row_b;
    if (packing->regions == 0 || colour >= MASK_COLOURS
        || a / packing->region_rows != b / packing->region_rows)
        return packing->regions * MASK_COLOURS + colour;
    return (a / packing->region_rows + 1) * MASK_COLOURS - 1 - colour;
}

/// Within a group, contacts go into buckets by their points, most first, so that many bundles have
/// few. Leaves the size of each bucket in `bucket_next`.
static void colour_links(Packing *packing) {
    Batch *batch = &packing->batch;
    array_clear(&packing->colours_taken);
    array_clear(&packing->overflow);
    array_clear(&packing->bucket_next);
    array_resize(&packing->colours_taken, batch->body_count);
    array_resize(&packing->overflow, batch->body_count);
    array_reserve(&packing->bucket_of, batch->link_count);
    array_resize(&packing->bucket_next, (size_t)packing->regions * MASK_COLOURS * MANIFOLD_POINTS);
    size_t kept = 0;
    for (size_t i = 0; i < batch->link_count; i++) {
        uint32_t colour = take_colour(packing, &batch->links[i]);
        batch->links[i].island->contacts_dropped += colour == NO_COLOUR;
        if (colour == NO_COLOUR) continue;
        uint32_t end = (group_of(packing, &batch->links[i], colour) + 1) * MANIFOLD_POINTS;
        if (end > packing->bucket_next.count) array_resize(&packing->bucket_next, end);
        uint32_t bucket = end - batch->links[i].contact->points;
        packing->bucket_next.items[bucket]++;
        packing->bucket_of.items[kept] = bucket;
        batch->links[kept++] = batch->links[i];
    }
    batch->link_count = kept;
}

/// Turns each bucket's size into its first lane, and returns the number of bundles.
static size_t allot_lanes(Packing *packing, size_t lanes) {
    size_t bundles = 0;
    array_clear(&packing->run_starts);
    for (size_t first = 0; first < packing->bucket_next.count; first += MANIFOLD_POINTS) {
        size_t group = first / MANIFOLD_POINTS;
        if (group >= (size_t)packing->regions * MASK_COLOURS || group % MASK_COLOURS == 0)
            array_push(&packing->run_starts, (uint32_t)bundles);
        size_t lane = bundles * lanes;
        for (uint32_t *bucket = &packing->bucket_next.items[first], *end = bucket + MANIFOLD_POINTS;
             bucket < end; bucket++) {
            size_t size = *bucket;
            *bucket = (uint32_t)lane;
            lane += size;
        }
        bundles = chunks_for(lane, lanes);
    }
    array_push(&packing->run_starts, (uint32_t)bundles);
    return bundles;
}

static void reserve_bundles(Packing *packing, size_t bundles, const Kernels *kernels) {
    Batch *batch = &packing->batch;
    size_t rows = batch->body_rows + bundles, first_empty = batch->body_count,
           empty = rows - first_empty;
    batch->inverse_mass = array_reserve_aligned(&packing->inverse_mass, rows);
    batch->velocity = array_reserve_aligned(&packing->velocity, rows);
    batch->travel = array_reserve_aligned(&packing->travel, rows);
    batch->boost = array_reserve_aligned(&packing->boost, rows);
    batch->guess = array_reserve_aligned(&packing->guess, rows);
    memset(&batch->guess[first_empty], 0, empty * sizeof(Twist));
    memset(&batch->inverse_mass[first_empty], 0, empty * sizeof(InverseMass));
    memset(&batch->velocity[first_empty], 0, empty * sizeof(Twist));
    memset(&batch->travel[first_empty], 0, empty * sizeof(Twist));
    memset(&batch->boost[first_empty], 0, empty * sizeof(Twist));

    batch->bundles = array_reserve_aligned(&packing->bundles, bundles * kernels->bundle_size);
    batch->slots = array_reserve(&packing->slots, bundles * kernels->lanes);
    batch->rows_a = array_reserve(&packing->rows_a, bundles * kernels->lanes);
    batch->rows_b = array_reserve(&packing->rows_b, bundles * kernels->lanes);
    batch->pushes = array_reserve(&packing->pushes, bundles * kernels->lanes);
    array_clear(&packing->points);
    batch->points = array_resize(&packing->points, bundles);
}

/// A group's spare lanes repeat its last contact, so they compute and store the same.
static void fill_bundles(Packing *packing, size_t lanes) {
    Batch *batch = &packing->batch;
    const int lane_bits = __builtin_ctzl(lanes);
    for (size_t i = 0; i < batch->link_count; i++) {
        Link *link = &batch->links[i];
        uint32_t lane = packing->bucket_next.items[packing->bucket_of.items[i]]++,
                 bundle = lane >> lane_bits;
        uint32_t static_row = (uint32_t)batch->body_rows + bundle;
        link->bundle = bundle;
        batch->slots[lane] = link->contact->slot;
        batch->pushes[lane] = link->push;
        batch->rows_a[lane] = link->row_a == NO_ROW ? static_row : link->row_a;
        batch->rows_b[lane] = link->row_b == NO_ROW ? static_row : link->row_b;
        batch->points[bundle] = link->contact->points > batch->points[bundle]
                                    ? link->contact->points
                                    : batch->points[bundle];
    }
    for (size_t last = MANIFOLD_POINTS - 1; last < packing->bucket_next.count;
         last += MANIFOLD_POINTS) {
        for (size_t lane = packing->bucket_next.items[last]; lane & (lanes - 1); lane++) {
            batch->slots[lane] = batch->slots[lane - 1];
            batch->pushes[lane] = batch->pushes[lane - 1];
            batch->rows_a[lane] = batch->rows_a[lane - 1];
            batch->rows_b[lane] = batch->rows_b[lane - 1];
        }
    }
}

void packing_fill(Packing *packing, tp_world *world, Island *islands, size_t count, int substeps) {
    packing->batch = (Batch){
        .reload_gaps = world->kernels->reload_gaps,
        .bodies = world->bodies.items,
        .manifolds = world->pairs.manifolds.items,
        .substeps = substeps,
        .substep = STEP_SECONDS / (float)substeps,
    };
    packing->lanes = world->kernels->lanes;
    reserve_lists(packing, islands, count);
    for (size_t i = 0; i < count; i++)
        if (islands[i].substeps == substeps) add_island(&packing->batch, world, &islands[i]);
    pad_rows(&packing->batch);
    divide_into_regions(packing);
    colour_links(packing);
    reserve_bundles(packing, allot_lanes(packing, packing->lanes), world->kernels);
    fill_bundles(packing, packing->lanes);
}
