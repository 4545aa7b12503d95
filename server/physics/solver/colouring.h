// Colours the edges of a constraint graph, and gives each a lane in a bundle.
//
// Edges of one colour share no dynamic body, and each colour fills its own bundles. A body meets
// its edges in the order of their colours, which is why the result is the same for any width and
// any number of threads.
//
// A large graph is first divided into regions of rows. A thread takes a region's own edges through
// all colours without waiting for the others, and only those between regions go a colour at a time.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/batch.h"

typedef struct {
    size_t lanes;        // in a bundle
    uint32_t variants;   // of edge
    bool mixes;          // whether a bundle may hold several variants
    size_t body_count;   // the rows of dynamic bodies come first
    size_t static_rows;  // the first of those that stand for each bundle's static bodies
} BundleRules;

/// Others read the first eight fields.
typedef struct {
    size_t bundle_count;
    uint32_t regions;
    Ids run_starts;   // the first bundle of each region, then of each colour, and then the end
    Ids colour_ends;  // by bundle: the first after it that is of another colour or region
    Ids slots, rows_a, rows_b;  // by lane
    BundleRules rules;

    uint32_t region_rows;
    Ids colours_taken, overflow;  // by row
    Ids bucket_next;
} Colouring;

void colouring_free(Colouring *colouring);

/// Sets each edge's `lane`. A group's spare lanes repeat its last edge, so they compute and store
/// the same. Returns how many edges are kept; the islands count the others.
size_t colouring_make(Colouring *colouring, BundleRules rules, Edge *edges, size_t count);

/// Whether no bundle has a dynamic body in two of its edges.
bool colouring_is_valid(const Colouring *colouring);
