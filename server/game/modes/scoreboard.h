// Everyone who has played in this round, present or not, and their scores.
#pragma once

#include "common/protocol/words.h"
#include "server/game/modes/falls.h"

/// Whoever joins a round after this many, and is not one of them, scores nothing until the next.
enum { MAX_CONTENDERS = 4096 };

enum { NO_CONTENDER = 0 };  // stands in every free place

typedef struct {
    Identity identity;
    uint32_t score;
    uint32_t wins;    // of rounds, since they came
    bool is_awaited;  // restored, and not back yet
} Contender;

typedef ARRAY(Contender) Contenders;

/// All zeroes is empty.
typedef struct {
    Contenders contenders;  // by Culprit - 1
    Culprit culprits[MAX_PLAYERS];
    Identity identities[MAX_PLAYERS];
    bool is_taken[MAX_PLAYERS];
    uint32_t players;
} Scoreboard;

void scoreboard_destroy(Scoreboard *board);

/// Someone with the token of an earlier contender is that contender.
void scoreboard_join(Scoreboard *board, uint32_t player, const Identity *identity);
void scoreboard_leave(Scoreboard *board, uint32_t player);
void scoreboard_rename(Scoreboard *board, uint32_t player, const Name *name);

/// Forgets the scores, and those who have left. The others keep their wins.
void scoreboard_clear(Scoreboard *board);

/// Replaces the contenders with those of a saved game. A client's token ends with its program, so
/// the first to come with one's name is that contender too.
void scoreboard_restore(Scoreboard *board, const Contenders *contenders);

void scoreboard_credit(Scoreboard *board, Culprit culprit);

/// Takes back one that was credited.
void scoreboard_debit(Scoreboard *board, Culprit culprit);

/// 0 for a free place.
uint32_t scoreboard_score(const Scoreboard *board, uint32_t player);

/// Gives a win to whoever leads alone. Returns how many they have now, or 0 if nobody does.
uint32_t scoreboard_award(Scoreboard *board);

/// Such as "Ada wins with 12", or "Ada and Bo tie with 7".
Line scoreboard_result(const Scoreboard *board);
