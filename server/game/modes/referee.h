// Runs the rounds of every mode, as docs/playing.md has them. It does no I/O and never changes the
// game: it watches each step, and asks for a fresh world when it needs one.
#pragma once

#include "common/protocol/round.h"
#include "server/game/modes/falls.h"
#include "server/game/modes/records.h"
#include "server/game/modes/scoreboard.h"

#define DEFAULT_ROUND_SECONDS 90
#define MAX_ROUND_SECONDS 3600
#define MAX_OPPONENTS 16

enum {
    COUNTDOWN_TICKS = 3 * TICKS_PER_SECOND,
    RESULT_TICKS = 6 * TICKS_PER_SECOND,
    SETTLE_TICKS = 2 * TICKS_PER_SECOND,        // without a fall, after which things have settled
    MAX_SETTLE_TICKS = 10 * TICKS_PER_SECOND,   // from reaching the goal
    EMPTY_ROUND_TICKS = 30 * TICKS_PER_SECOND,  // for which a round waits for someone to return
};

/// Others read the first six fields, and tell `board` who comes and goes.
typedef struct {
    Round round;  // waits in PHASE_COUNTDOWN with no clock, for a player or for the fresh world
    Scoreboard board;
    Falls falls;
    bool wants_reset;  // until referee_begin
    uint64_t rounds_finished;
    Records records;

    uint32_t round_ticks;
    bool has_reached_goal;
    uint64_t reached_goal_at, last_fall_at, occupied_at;  // ticks
    Line result;
    Name scene;
    uint64_t layout;         // as a Record's
    uint32_t earlier_shots;  // of a round that was resumed
    uint32_t ticks_left;     // of Versus, once its countdown is over
} Referee;

bool mode_parse(const char *text, Mode *mode, Error *error);

/// `round_ticks` is how long Versus is played. Call referee_begin next.
void referee_create(Referee *referee, Mode mode, uint32_t round_ticks);

/// Accepts all zeroes.
void referee_destroy(Referee *referee);

/// Call it with each new world, before its first step.
void referee_begin(Referee *referee, const Game *game, const Name *scene);

/// Drops the round, and asks for a fresh world to play that mode in.
void referee_set_mode(Referee *referee, Mode mode);

/// Call it after every new step.
void referee_observe(Referee *referee, const Game *game);

/// Call it instead when the lab has come to a tick again, which only a sandbox allows.
void referee_seek(Referee *referee, const Game *game);

/// Gives the result of a round that has just ended, once, or returns false.
bool referee_take_result(Referee *referee, Line *result);

/// How the round stands, for a host, such as "par: 12 of 80 down after 3 shots; goal 40, par 5".
Line referee_describe(const Referee *referee, const Game *game);

/// How far a round has come, in a form that a restarted server can resume.
typedef struct {
    Scorers scorers;
    bool is_over;  // the next round is due; only the scorers' wins are then of use

    SavedFalls falls;
    bool has_reached_goal;
    uint32_t shots, par;  // in Par, as is the layout
    uint64_t layout;
    uint32_t ticks_left;  // in Versus
} RoundProgress;

/// The caller frees it.
RoundProgress progress_take(const Referee *referee, const Game *game);

/// Call it after referee_begin, in the same mode. `game` is the world as it was when the progress
/// was taken, or a fresh one if the round was over.
void progress_restore(const RoundProgress *progress, Referee *referee, const Game *game);

void progress_free(RoundProgress *progress);
