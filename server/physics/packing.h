// Packs islands into a batch.
//
// Contacts are coloured so that those of one colour share no moving body, and each colour fills its
// own bundles. A body meets its contacts in the order of their colours, which is why the result is
// the same for any width and any number of threads.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/batch.h"
#include "server/physics/islands.h"

/// A batch, and the memory behind it.
typedef struct {
    Batch batch;
    size_t lanes;
    uint32_t buckets;   // in each colour
    Ids colour_starts;  // each colour's first bundle, and then the end of the last

    Ids ids, slots, rows_a, rows_b;
    ARRAY(float) first_touch, airborne, pushes;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Twist) velocity, travel, boost, guess;
    ARRAY(Link) links;
    ARRAY(char) bundles;
    ARRAY(uint8_t) points;
    Ids colours_taken, overflow;  // by row
    Ids bucket_of, bucket_next;
} Packing;

void packing_free(Packing *packing);

/// Packs those of the islands that take `substeps`. `shared` orders lanes for several threads.
void packing_fill(Packing *packing, tp_world *world, const Island *islands, size_t count,
                  int substeps, bool shared);
