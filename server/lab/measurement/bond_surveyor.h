// Chooses the bonded bodies that one player is told of. Those that have changed go first, the
// nearest and the most loaded before the rest. All are repeated slowly, in case a page was lost.
#pragma once

#include "server/lab/measurement/instruments.h"

typedef struct {
    uint32_t digest;
    bool has_had_bonds;  // or else the player cannot be wrong about it
    int64_t at;
} ToldBody;

/// All zeroes has told nothing. Times are the instruments'.
typedef struct {
    ARRAY(ToldBody) told;  // by id
    Ranking changed;
    int64_t ranked_at;
    uint32_t next;                // among the changed
    uint32_t repeated;            // the id to repeat next
    bool is_repeating;            // in the last offer
    float mean_bits;              // of a body
    double resume_at, repeat_at;  // keep the rates of changes and of repeats
} BondSurveyor;

/// Fills `part` with about as many as take `bytes`, or with none when none is due.
void bond_surveyor_offer(BondSurveyor *surveyor, Instruments *instruments,
                         const Subscriber *subscriber, uint32_t bytes, BondPart *part);

/// `part` is the last offer, as page_write left it.
void bond_surveyor_note_sent(BondSurveyor *surveyor, const Instruments *instruments,
                             const BondPart *part);

/// Leaves it all zeroes.
void bond_surveyor_free(BondSurveyor *surveyor);
