// Colours the constraint graph of some islands, and packs it into a batch.
//
// Contacts are coloured so that those of one colour share no moving body, and each colour fills its
// own bundles. A body meets its contacts in the order of their colours, which is why the result is
// the same for any width and any number of threads.
//
// A large batch is first divided into regions of rows. A thread takes a region's own contacts
// through all colours without waiting for the others, and only those between regions go a colour at
// a time.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/batch.h"
#include "server/physics/solver/islands.h"

/// A batch, and the memory behind it.
typedef struct {
    Batch batch;
    size_t lanes;
    uint32_t regions, region_rows;
    Ids run_starts;  // the first bundle of each region, then of each colour, and then the end

    Ids ids, slots, rows_a, rows_b;
    ARRAY(float) first_touch, deflected_at, airborne, push_speeds;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Spatial) velocity, delta_pose, warm_delta, predicted;
    ARRAY(Edge) edges;
    ARRAY(char) bundles;
    ARRAY(uint8_t) points;
    Ids colours_taken, overflow;  // by row
    Ids bucket_of, bucket_next;
} ConstraintGraph;

void constraint_graph_free(ConstraintGraph *graph);

/// Packs those of the islands that take `substeps`.
void constraint_graph_fill(ConstraintGraph *graph, const Step *step, Bodies *bodies,
                           const Islands *islands, Manifold *manifolds, uint32_t *row_of,
                           Island *first_island, size_t count, int substeps);

/// Whether no bundle of the last batch has a moving body in two of its contacts.
bool constraint_graph_is_valid(const ConstraintGraph *graph);
