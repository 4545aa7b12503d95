#include "server/physics/solver/colouring.h"

#include <assert.h>

/// Colours that a body's bit mask can hold. Beyond them each of its edges takes a new one.
enum { MASK_COLOURS = 32 };

/// A large graph has a power of two of regions, with at least this many edges to each.
enum { REGION_EDGES = 1024 };

#define NO_COLOUR UINT32_MAX

void colouring_free(Colouring *colouring) {
    array_free(&colouring->run_starts);
    array_free(&colouring->colour_ends);
    array_free(&colouring->slots);
    array_free(&colouring->rows_a);
    array_free(&colouring->rows_b);
    array_free(&colouring->colours_taken);
    array_free(&colouring->overflow);
    array_free(&colouring->bucket_next);
}

static void divide_into_regions(Colouring *colouring, size_t edge_count) {
    uint32_t regions = 1;
    while (regions < TP_MAX_THREADS && 2 * (size_t)regions * REGION_EDGES <= edge_count)
        regions *= 2;
    colouring->regions = regions > 1 ? regions : 0;
    colouring->region_rows = (uint32_t)chunks_for(colouring->rules.body_count, regions);
}

/// The first colour that neither row has yet. A body that was made inside dozens of others gets
/// out of those first, and its further overlaps have no colour until then.
static uint32_t take_colour(Colouring *colouring, const Edge *edge, uint32_t a, uint32_t b) {
    uint32_t *taken = colouring->colours_taken.items, *overflow = colouring->overflow.items;
    uint32_t vacant = ~(taken[a] | taken[b]);
    if (vacant == 0 && edge->contact && edge->contact->deep && a != b) return NO_COLOUR;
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
/// a group for each colour of the edges that lie in no one region.
static uint32_t group_of(const Colouring *colouring, uint32_t a, uint32_t b, uint32_t colour) {
    if (colouring->regions == 0 || colour >= MASK_COLOURS
        || a / colouring->region_rows != b / colouring->region_rows)
        return colouring->regions * MASK_COLOURS + colour;
    return (a / colouring->region_rows + 1) * MASK_COLOURS - 1 - colour;
}

/// A group has a bucket for each variant. Leaves each edge's bucket in its `lane`, and the size of
/// each bucket in `bucket_next`.
static size_t colour_edges(Colouring *colouring, Edge *edges, size_t count) {
    const BundleRules rules = colouring->rules;
    array_clear(&colouring->colours_taken);
    array_clear(&colouring->overflow);
    array_clear(&colouring->bucket_next);
    array_resize(&colouring->colours_taken, count > 0 ? rules.body_count : 0);
    array_resize(&colouring->overflow, count > 0 ? rules.body_count : 0);
    array_resize(&colouring->bucket_next,
                 (size_t)colouring->regions * MASK_COLOURS * rules.variants);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Edge *edge = &edges[i];
        uint32_t a = edge->row_a < rules.body_count ? edge->row_a : edge->row_b,
                 b = edge->row_b < rules.body_count ? edge->row_b : a;
        uint32_t colour = take_colour(colouring, edge, a, b);
        if (colour == NO_COLOUR) {
            edge->island->contacts_dropped++;
            continue;
        }
        uint32_t first = group_of(colouring, a, b, colour) * rules.variants;
        if (first >= colouring->bucket_next.count)
            array_resize(&colouring->bucket_next, first + rules.variants);
        edge->is_last = colour == 0
                        && (colouring->regions == 0
                            || first < colouring->regions * MASK_COLOURS * rules.variants);
        edge->lane = first + edge->variant;
        colouring->bucket_next.items[edge->lane]++;
        if (kept != i) edges[kept] = *edge;
        kept++;
    }
    return kept;
}

/// How many buckets in a row share their bundles.
static size_t buckets_together(BundleRules rules) {
    return rules.mixes ? rules.variants : 1;
}

/// Turns each bucket's size into its first lane.
static void allot_lanes(Colouring *colouring) {
    const BundleRules rules = colouring->rules;
    size_t lane = 0;
    array_clear(&colouring->run_starts);
    array_clear(&colouring->colour_ends);
    for (size_t group = 0; group * rules.variants < colouring->bucket_next.count; group++) {
        if (group >= (size_t)colouring->regions * MASK_COLOURS || group % MASK_COLOURS == 0)
            array_push(&colouring->run_starts, (uint32_t)(lane / rules.lanes));
        uint32_t *buckets = &colouring->bucket_next.items[group * rules.variants];
        for (size_t variant = 0; variant < rules.variants; variant++) {
            size_t size = buckets[variant];
            buckets[variant] = (uint32_t)lane;
            lane += size;
            if (!rules.mixes || variant + 1 == rules.variants)
                lane = (lane + rules.lanes - 1) & ~(rules.lanes - 1);
        }
        for (uint32_t end = (uint32_t)(lane / rules.lanes); colouring->colour_ends.count < end;)
            array_push(&colouring->colour_ends, end);
    }
    colouring->bundle_count = lane / rules.lanes;
    array_push(&colouring->run_starts, (uint32_t)colouring->bundle_count);
}

static void fill_lanes(Colouring *colouring, Edge *edges, size_t count) {
    const BundleRules rules = colouring->rules;
    const size_t all_lanes = colouring->bundle_count * rules.lanes;
    uint32_t *slots = array_reserve(&colouring->slots, all_lanes),
             *rows_a = array_reserve(&colouring->rows_a, all_lanes),
             *rows_b = array_reserve(&colouring->rows_b, all_lanes);
    const int lane_bits = __builtin_ctzl(rules.lanes);
    for (Edge *edge = edges; edge < edges + count; edge++) {
        uint32_t lane = edge->lane = colouring->bucket_next.items[edge->lane]++;
        uint32_t static_row = (uint32_t)rules.static_rows + (lane >> lane_bits);
        slots[lane] = edge->slot;
        rows_a[lane] = edge->row_a == NO_ROW ? static_row : edge->row_a;
        rows_b[lane] = edge->row_b == NO_ROW ? static_row : edge->row_b;
    }
    for (size_t last = buckets_together(rules) - 1; last < colouring->bucket_next.count;
         last += buckets_together(rules)) {
        for (size_t lane = colouring->bucket_next.items[last]; lane & (rules.lanes - 1); lane++) {
            slots[lane] = slots[lane - 1];
            rows_a[lane] = rows_a[lane - 1];
            rows_b[lane] = rows_b[lane - 1];
        }
    }
}

size_t colouring_make(Colouring *colouring, BundleRules rules, Edge *edges, size_t count) {
    colouring->rules = rules;
    divide_into_regions(colouring, count);
    count = colour_edges(colouring, edges, count);
    allot_lanes(colouring);
    fill_lanes(colouring, edges, count);
    assert(colouring_is_valid(colouring));
    return count;
}

bool colouring_is_valid(const Colouring *colouring) {
    const uint32_t *slots = colouring->slots.items, *rows_a = colouring->rows_a.items,
                   *rows_b = colouring->rows_b.items;
    for (size_t lane = 0; lane < colouring->bundle_count * colouring->rules.lanes; lane++) {
        const uint32_t rows[2] = {rows_a[lane], rows_b[lane]};
        for (size_t other = lane - lane % colouring->rules.lanes; other < lane; other++) {
            if (slots[other] == slots[lane]) continue;  // a spare lane
            for (int side = 0; side < 2; side++)
                if (rows[side] < colouring->rules.body_count
                    && (rows[side] == rows_a[other] || rows[side] == rows_b[other]))
                    return false;
        }
    }
    return true;
}
