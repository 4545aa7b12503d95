#include "server/physics/solver/constraint_graph.h"

#include <assert.h>
#include <string.h>

#include "server/physics/collision/kernels.h"
#include "server/physics/solver/kernels.h"

/// Colours that a body's bit mask can hold. Beyond them each of its contacts takes a new one.
enum { MASK_COLOURS = 32 };

/// A large batch has a power of two of regions, with at least this many contacts to each.
enum { REGION_CONTACTS = 1024 };

#define NO_COLOUR UINT32_MAX

void constraint_graph_free(ConstraintGraph *graph) {
    void *blocks[] = {
        graph->run_starts.items, graph->ids.items,           graph->slots.items,
        graph->rows_a.items,     graph->rows_b.items,        graph->first_touch.items,
        graph->airborne.items,   graph->inverse_mass.items,  graph->velocity.items,
        graph->delta_pose.items, graph->warm_delta.items,    graph->predicted.items,
        graph->edges.items,      graph->bundles.items,       graph->push_speeds.items,
        graph->points.items,     graph->colours_taken.items, graph->overflow.items,
        graph->bucket_of.items,  graph->bucket_next.items,   graph->deflected_at.items,
    };
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

static void reserve_lists(ConstraintGraph *graph, const Island *first_island, size_t count) {
    const Island *last = &first_island[count - 1];
    size_t rows = last->first_body + last->body_count - first_island->first_body + MAX_LANES;
    size_t contacts = last->first_contact + last->contact_count - first_island->first_contact;
    Batch *batch = &graph->batch;
    batch->ids = array_reserve(&graph->ids, rows);
    batch->first_touch = array_reserve(&graph->first_touch, rows);
    batch->deflected_at = array_reserve(&graph->deflected_at, rows);
    batch->airborne = array_reserve(&graph->airborne, rows);
    batch->edges = array_reserve(&graph->edges, contacts);
}

static uint32_t join_row(Batch *batch, const Bodies *bodies, const uint32_t *row_of, BodyId id,
                         const Contact *contact) {
    if (!bodies_is_dynamic(bodies, id)) return NO_ROW;
    uint32_t row = row_of[id];
    assert(row < batch->body_count && batch->ids[row] == id);
    batch->first_touch[row] = float_min(batch->first_touch[row], contact->time);
    batch->airborne[row] = float_min(batch->airborne[row], contact->load > 0 ? 0 : 1);
    return row;
}

/// The speeds of a row of overlaps add up, so an island with many undoes each more slowly.
static float push_speed_for(const Islands *islands, const Island *island) {
    size_t deep = 0;
    for (size_t i = 0; i < island->contact_count; i++)
        deep += island_contact(islands, island, i)->deep;
    if (deep > island->body_count) deep = island->body_count;
    return float_max(MAX_PUSH_SPEED / float_max(1, 0.5f * (float)deep), MIN_PUSH_SPEED);
}

static void add_island(Batch *batch, const Bodies *bodies, const Islands *islands, uint32_t *row_of,
                       Island *island) {
    for (size_t i = 0; i < island->body_count; i++) {
        size_t row = batch->body_count++;
        batch->ids[row] = island_bodies(islands, island)[i];
        batch->first_touch[row] = island->contact_count > 0 ? NEVER : 0;
        batch->airborne[row] = 1;
        batch->deflected_at[row] = 0;
        row_of[batch->ids[row]] = (uint32_t)row;
    }
    float push_speed = push_speed_for(islands, island);
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(islands, island, i);
        batch->has_deep_overlap |= contact->deep;
        batch->edges[batch->edge_count++] =
            (Edge){contact,
                   join_row(batch, bodies, row_of, contact->a, contact),
                   join_row(batch, bodies, row_of, contact->b, contact),
                   island,
                   0,
                   push_speed};
    }
}

static void pad_rows(Batch *batch) {
    batch->body_rows = chunks_for(batch->body_count, MAX_LANES) * MAX_LANES;
    for (size_t row = batch->body_count; row < batch->body_rows; row++) {
        batch->ids[row] = batch->ids[row - 1];
        batch->first_touch[row] = batch->first_touch[row - 1];
        batch->deflected_at[row] = 0;
        batch->airborne[row] = batch->airborne[row - 1];
    }
}

static void divide_into_regions(ConstraintGraph *graph) {
    uint32_t regions = 1;
    while (regions < TP_MAX_THREADS
           && 2 * (size_t)regions * REGION_CONTACTS <= graph->batch.edge_count)
        regions *= 2;
    graph->regions = regions > 1 ? regions : 0;
    graph->region_rows = (uint32_t)chunks_for(graph->batch.body_count, regions);
}

/// The first colour that neither body has yet. A body that was made inside dozens of others gets
/// out of those first, and its further overlaps have no colour until then.
static uint32_t take_colour(ConstraintGraph *graph, const Edge *edge) {
    uint32_t a = edge->row_a == NO_ROW ? edge->row_b : edge->row_a,
             b = edge->row_b == NO_ROW ? a : edge->row_b;
    uint32_t *taken = graph->colours_taken.items, *overflow = graph->overflow.items;
    uint32_t vacant = ~(taken[a] | taken[b]);
    if (vacant == 0 && edge->contact->deep && a != b) return NO_COLOUR;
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
static uint32_t group_of(const ConstraintGraph *graph, const Edge *edge, uint32_t colour) {
    uint32_t a = edge->row_a == NO_ROW ? edge->row_b : edge->row_a,
             b = edge->row_b == NO_ROW ? a : edge->row_b;
    if (graph->regions == 0 || colour >= MASK_COLOURS
        || a / graph->region_rows != b / graph->region_rows)
        return graph->regions * MASK_COLOURS + colour;
    return (a / graph->region_rows + 1) * MASK_COLOURS - 1 - colour;
}

/// Within a group, contacts go into buckets by their points, most first, so that many bundles have
/// few. Leaves the size of each bucket in `bucket_next`.
static void colour_edges(ConstraintGraph *graph) {
    Batch *batch = &graph->batch;
    array_clear(&graph->colours_taken);
    array_clear(&graph->overflow);
    array_clear(&graph->bucket_next);
    array_resize(&graph->colours_taken, batch->body_count);
    array_resize(&graph->overflow, batch->body_count);
    array_reserve(&graph->bucket_of, batch->edge_count);
    array_resize(&graph->bucket_next, (size_t)graph->regions * MASK_COLOURS * MANIFOLD_POINTS);
    size_t kept = 0;
    for (size_t i = 0; i < batch->edge_count; i++) {
        uint32_t colour = take_colour(graph, &batch->edges[i]);
        batch->edges[i].island->contacts_dropped += colour == NO_COLOUR;
        if (colour == NO_COLOUR) continue;
        uint32_t end = (group_of(graph, &batch->edges[i], colour) + 1) * MANIFOLD_POINTS;
        if (end > graph->bucket_next.count) array_resize(&graph->bucket_next, end);
        uint32_t bucket = end - batch->edges[i].contact->points;
        graph->bucket_next.items[bucket]++;
        graph->bucket_of.items[kept] = bucket;
        batch->edges[kept++] = batch->edges[i];
    }
    batch->edge_count = kept;
}

/// Turns each bucket's size into its first lane, and returns the number of bundles.
static size_t allot_lanes(ConstraintGraph *graph, size_t lanes) {
    size_t bundles = 0;
    array_clear(&graph->run_starts);
    for (size_t first = 0; first < graph->bucket_next.count; first += MANIFOLD_POINTS) {
        size_t group = first / MANIFOLD_POINTS;
        if (group >= (size_t)graph->regions * MASK_COLOURS || group % MASK_COLOURS == 0)
            array_push(&graph->run_starts, (uint32_t)bundles);
        size_t lane = bundles * lanes;
        for (uint32_t *bucket = &graph->bucket_next.items[first], *end = bucket + MANIFOLD_POINTS;
             bucket < end; bucket++) {
            size_t size = *bucket;
            *bucket = (uint32_t)lane;
            lane += size;
        }
        bundles = chunks_for(lane, lanes);
    }
    array_push(&graph->run_starts, (uint32_t)bundles);
    return bundles;
}

static void reserve_bundles(ConstraintGraph *graph, size_t bundles, const SolverKernels *kernels) {
    Batch *batch = &graph->batch;
    size_t rows = batch->body_rows + bundles, first_empty = batch->body_count,
           empty = rows - first_empty;
    batch->inverse_mass = array_reserve_aligned(&graph->inverse_mass, rows);
    batch->velocity = array_reserve_aligned(&graph->velocity, rows);
    batch->delta_pose = array_reserve_aligned(&graph->delta_pose, rows);
    batch->warm_delta = array_reserve_aligned(&graph->warm_delta, rows);
    batch->predicted = array_reserve_aligned(&graph->predicted, rows);
    memset(&batch->predicted[first_empty], 0, empty * sizeof(Spatial));
    memset(&batch->inverse_mass[first_empty], 0, empty * sizeof(InverseMass));
    memset(&batch->velocity[first_empty], 0, empty * sizeof(Spatial));
    memset(&batch->delta_pose[first_empty], 0, empty * sizeof(Spatial));
    memset(&batch->warm_delta[first_empty], 0, empty * sizeof(Spatial));

    batch->bundles = array_reserve_aligned(&graph->bundles, bundles * kernels->bundle_size);
    batch->slots = array_reserve(&graph->slots, bundles * kernels->lanes);
    batch->rows_a = array_reserve(&graph->rows_a, bundles * kernels->lanes);
    batch->rows_b = array_reserve(&graph->rows_b, bundles * kernels->lanes);
    batch->push_speeds = array_reserve(&graph->push_speeds, bundles * kernels->lanes);
    array_clear(&graph->points);
    batch->points = array_resize(&graph->points, bundles);
}

/// A group's spare lanes repeat its last contact, so they compute and store the same.
static void fill_bundles(ConstraintGraph *graph, size_t lanes) {
    Batch *batch = &graph->batch;
    const int lane_bits = __builtin_ctzl(lanes);
    for (size_t i = 0; i < batch->edge_count; i++) {
        Edge *edge = &batch->edges[i];
        uint32_t lane = graph->bucket_next.items[graph->bucket_of.items[i]]++,
                 bundle = lane >> lane_bits;
        uint32_t static_row = (uint32_t)batch->body_rows + bundle;
        edge->bundle = bundle;
        batch->slots[lane] = edge->contact->slot;
        batch->push_speeds[lane] = edge->push_speed;
        batch->rows_a[lane] = edge->row_a == NO_ROW ? static_row : edge->row_a;
        batch->rows_b[lane] = edge->row_b == NO_ROW ? static_row : edge->row_b;
        batch->points[bundle] = edge->contact->points > batch->points[bundle]
                                    ? edge->contact->points
                                    : batch->points[bundle];
    }
    for (size_t last = MANIFOLD_POINTS - 1; last < graph->bucket_next.count;
         last += MANIFOLD_POINTS) {
        for (size_t lane = graph->bucket_next.items[last]; lane & (lanes - 1); lane++) {
            batch->slots[lane] = batch->slots[lane - 1];
            batch->push_speeds[lane] = batch->push_speeds[lane - 1];
            batch->rows_a[lane] = batch->rows_a[lane - 1];
            batch->rows_b[lane] = batch->rows_b[lane - 1];
        }
    }
}

bool constraint_graph_is_valid(const ConstraintGraph *graph) {
    const Batch *batch = &graph->batch;
    for (size_t lane = 0; lane < graph->points.count * graph->lanes; lane++) {
        const uint32_t rows[2] = {batch->rows_a[lane], batch->rows_b[lane]};
        for (size_t other = lane - lane % graph->lanes; other < lane; other++) {
            if (batch->slots[other] == batch->slots[lane]) continue;  // a spare lane
            for (int side = 0; side < 2; side++)
                if (rows[side] < batch->body_count
                    && (rows[side] == batch->rows_a[other] || rows[side] == batch->rows_b[other]))
                    return false;
        }
    }
    return true;
}

void constraint_graph_fill(ConstraintGraph *graph, const Step *step, Bodies *bodies,
                           const Islands *islands, Manifold *manifolds, uint32_t *row_of,
                           Island *first_island, size_t count, int substeps) {
    graph->batch = (Batch){
        .reload_gaps = step->solver->reload_gaps,
        .bodies = bodies->items,
        .manifolds = manifolds,
        .step_seconds = step->seconds,
        .substeps = substeps,
        .substep = step->seconds / (float)substeps,
    };
    graph->lanes = step->solver->lanes;
    reserve_lists(graph, first_island, count);
    for (size_t i = 0; i < count; i++)
        if (first_island[i].substeps == substeps)
            add_island(&graph->batch, bodies, islands, row_of, &first_island[i]);
    pad_rows(&graph->batch);
    divide_into_regions(graph);
    colour_edges(graph);
    reserve_bundles(graph, allot_lanes(graph, graph->lanes), step->solver);
    fill_bundles(graph, graph->lanes);
    assert(constraint_graph_is_valid(graph));
}
