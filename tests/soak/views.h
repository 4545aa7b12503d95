// The checks on what a client draws.
#pragma once

#include "client/session/view.h"
#include "common/protocol/limits.h"
#include "tests/soak/world_watch.h"

/// A client on a sound link must know of whatever has not changed for this long.
enum { SETTLED_TICKS = 4 * TICKS_PER_SECOND };

/// By the server's id for a player.
typedef struct {
    uint64_t seen[MAX_PLAYERS];  // the last tick of the run at which the server had one
    bool is_live[MAX_PLAYERS];   // whether a client is behind it now
} Attendance;

/// `name` is the player's, for the messages.
void view_check_finite(const View *view, const char *name, Findings *findings);

void view_check_players(const View *view, const char *name, uint32_t own_id,
                        const Attendance *attendance, Findings *findings);

/// The client must have caught up with the last reset or rewind. Returns how many bodies of free
/// pieces it compared.
size_t view_check_pieces(const View *view, const char *name, const Game *game, Findings *findings);

/// Holds a view against all that has settled in the world. Returns how many poses it compared.
size_t view_check_convergence(const View *view, const char *name, const Game *game,
                              const WorldWatch *watch, Findings *findings);
