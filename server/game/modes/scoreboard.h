// Everyone who has played in this round, present or not, and their scores.
#pragma once

#include "common/base/array.h"
#include "common/protocol/limits.h"
#include "common/protocol/words.h"

/// Whoever joins a round after this many, and is not one of them, scores nothing until the next.
enum { MAX_SCORERS = 4096 };

/// Counted from 1. A player's number passes to whoever joins next, but this lasts for the round.
typedef uint16_t ScorerId;

enum { NO_SCORER = 0 };

typedef struct {
    Identity identity;
    uint32_t score;
    uint32_t wins;     // of rounds, since they came
    bool is_restored;  // from a saved game, and has not joined again yet
} Scorer;

typedef ARRAY(Scorer) Scorers;

/// All zeroes is empty.
typedef struct {
    Scorers scorers;                   // by ScorerId - 1
    ScorerId scorer_ids[MAX_PLAYERS];  // by player, as are the next two
    Identity identities[MAX_PLAYERS];
    bool is_taken[MAX_PLAYERS];
    uint32_t players;
} Scoreboard;

void scoreboard_destroy(Scoreboard *board);

/// Someone with the token of an earlier scorer is that scorer.
void scoreboard_join(Scoreboard *board, uint32_t player, const Identity *identity);
void scoreboard_leave(Scoreboard *board, uint32_t player);
void scoreboard_rename(Scoreboard *board, uint32_t player, const Name *name);

/// Forgets the scores, and those who have left. The others keep their wins.
void scoreboard_clear(Scoreboard *board);

/// Replaces the scorers with those of a saved game. A client's token ends with its program, so
/// the first to come with one's name is that scorer too.
void scoreboard_restore(Scoreboard *board, const Scorers *scorers);

void scoreboard_credit(Scoreboard *board, ScorerId id);

/// Takes back one that was credited.
void scoreboard_debit(Scoreboard *board, ScorerId id);

/// 0 if there is no such player.
uint32_t scoreboard_score(const Scoreboard *board, uint32_t player);

/// Gives a win to whoever leads alone. Returns how many they have now, or 0 if nobody does.
uint32_t scoreboard_award(Scoreboard *board);

/// Such as "Ada wins with 12", or "Ada and Bo tie with 7".
Line scoreboard_result(const Scoreboard *board);
