// Groups bonded bodies into rigid pieces.
//
// A member of a piece keeps its place in the broad phase and its own pairs, so it collides as fast
// as a loose body does, and each load has a known place. A member of an anchored piece is static. A
// free piece has a hidden body, its carrier, which stands in for its members in the solver.
#pragma once

#include "server/physics/bonds/bonds.h"
#include "server/physics/solver/solver.h"

#define NO_PIECE UINT32_MAX
#define NO_LOAD UINT32_MAX

/// The parts of a world that bonds act on.
typedef struct {
    const Step *step;
    Bodies *bodies;
    Pairs *pairs;
    BroadPhase *broad_phase;
    Solver *solver;
} WorldParts;

/// Enough of a piece's steady loads to tell when they have changed. In its own axes.
typedef struct {
    Wrench sum;
    float size;  // N: the sum of their sizes
    Vec3 spin;
} LoadSummary;

typedef struct {
    uint32_t id;  // 0 for a free entry
    uint32_t count;
    BodyId first;    // its members are listed in ascending order
    BodyId carrier;  // GROUND if it is anchored
    bool is_uneven;  // its members' forces add up to a torque
    bool is_cut;     // it has lost bonds since it was grouped

    float span;         // m across, at most
    float sensitivity;  // 1/N: the most that a load anywhere adds to any bond's share

    // For stresses.h.
    bool is_stale;  // its bonds or its weight have changed since they were last worked out
    bool is_due;    // its loads have
    bool is_in_analysis;
    bool is_queued, is_watched;  // it is in those lists
    int retries;                 // in a row, of an analysis whose cracks did not settle
    float worst;                 // share of any of its bonds
    LoadSummary analysed, present;
    uint64_t analysed_at;  // a step
    uint32_t first_load;   // of this step's
    float blows[2];        // N: the sum of this step's, and of earlier ones that wait
} Piece;

/// One set of connected bodies, while they are grouped.
typedef struct {
    uint32_t parent, count, piece;
    bool is_anchored;
} Component;

/// All zeroes is none.
typedef struct {
    Piece *items;  // with the next two, an ARRAY
    size_t count, capacity;
    Ids free_entries;
    uint32_t last_id;
    Ids cut;                   // those with `is_cut`
    Ids renewed;               // those that were grouped since stresses.h last looked
    ARRAY(tp_body) regrouped;  // since before the last step

    Ids members;  // scratch, as is the next
    ARRAY(Component) components;
} Pieces;

void pieces_free(Pieces *pieces);
void pieces_copy(Pieces *to, const Pieces *from);

static inline Piece *piece_of(const Pieces *pieces, const Bodies *bodies, BodyId member) {
    return &pieces->items[bodies->members.items[member].piece];
}

/// Takes in the bonds from `first` on, which are new.
void pieces_join(Pieces *pieces, Bonds *bonds, const WorldParts *world, size_t first);

/// Changes the state of a bond that is not gone. Its piece holds together until pieces_split.
void pieces_cut(Pieces *pieces, Bonds *bonds, const Bodies *bodies, Bond *bond,
                tp_bond_state state);

/// Groups anew the pieces that were cut. Each part keeps its members' momentum, and is awake.
void pieces_split(Pieces *pieces, Bonds *bonds, const WorldParts *world);
