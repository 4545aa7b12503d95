// A player's own shots: each is a command until the server gives its verdict, and a prediction
// until the server's shot has taken over.
#pragma once

#include "client/session/replica.h"
#include "client/session/view.h"

/// More than can be in flight at the shortest cooldown, with every pending command on top.
enum { OWN_SHOT_LIMIT = 128 };

typedef struct {
    Fire fire;
    bool is_shown;         // here; if not, the server's shot is drawn like anyone's
    double click_tick;     // of the view
    double expected_lead;  // ticks from then until the view should reach the server's firing
    bool is_matched;       // whether the rest is known
    uint32_t slot;
    int64_t birth_tick;
    double match_tick;  // of the view
    double last_tick;   // of the view, when it ends unless it is matched
} OwnShot;

typedef struct {
    OwnShot ring[OWN_SHOT_LIMIT];  // by the number of the command
    int64_t first_pending, next;
    uint64_t sent, accepted, refused;
    Verdict last_refusal;
} OwnShots;

/// Stops drawing all that were fired so far. Pending commands still await their verdicts.
void own_shots_hide(OwnShots *shots);

/// Returns false when too many commands await their verdicts.
bool own_shots_fire(OwnShots *shots, Fire fire, bool is_shown, double view_tick,
                    double expected_lead);

/// Whether own_shots_view draws the shot that is in this slot.
bool own_shots_cover(const OwnShots *shots, const Replica *replica, uint32_t slot);

void own_shots_list_pending(const OwnShots *shots, ClientInput *input);

/// Takes the verdicts in an update of `tick`, and recognises the shots that it introduces.
void own_shots_receive(OwnShots *shots, const Update *update, int64_t tick, double view_tick);

/// Writes up to OWN_SHOT_LIMIT shots, and returns how many.
size_t own_shots_view(const OwnShots *shots, const Replica *replica, double tick, ViewShot *out);
