// Packs islands into a batch.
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
#include "server/physics/batch.h"
#include "server/physics/islands.h"

/// A batch, and the memory behind it.
typedef struct {
    Batch batch;
    size_t lanes;
    uint32_t regions, region_rows;
    Ids run_starts;  // the first bundle of each region, then of each colour, and then the end

    Ids ids, slots, rows_a, rows_b;
    ARRAY(float) first_touch, bent_at, airborne, pushes;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Twist) velocity, travel, boost, guess;
    ARRAY(Link) links;
    ARRAY(char) bundles;
    ARRAY(uint8_t) points;
    Ids colours_taken, overflow;  // by row
    Ids bucket_of, bucket_next;
} Packing;

void packing_free(Packing *packing);

/// Packs those of the islands that take `substeps`.
void packing_fill(Packing *packing, tp_world *world, Island *islands, size_t count, int substeps);
