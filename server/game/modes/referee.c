#include "server/game/modes/referee.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

#define VERSUS_GOAL 0.9f  // of the bodies that can fall

bool mode_parse(const char *text, Mode *mode, Error *error) {
    const char *names[MODE_COUNT];
    for (Mode each = 0; each < MODE_COUNT; each++) {
        names[each] = mode_name(each);
        if (strcasecmp(text, names[each]) != 0) continue;
        *mode = each;
        return true;
    }
    return error_fail(error, "\"%.40s\" is not a mode; %s", text,
                      text_advise(text, names, MODE_COUNT).text);
}

__attribute__((format(printf, 1, 2))) static Line line_of(const char *format, ...) {
    Line line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    return line;
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

// ---- The goal and par ----

static uint32_t goal_of(const Referee *referee, const Game *game) {
    if (referee->round.mode == MODE_SANDBOX) return 0;
    float share = referee->round.mode == MODE_VERSUS ? VERSUS_GOAL : game->challenge.goal;
    // Slightly less, because a share such as 0.6 is a little more as a float.
    double bodies = ceil((double)share * referee->falls.total * (1 - 1e-6));
    return bodies < 1 ? 1 : (uint32_t)bodies;
}

static uint32_t par_of(const Referee *referee, const Game *game) {
    if (game->challenge.par > 0) return game->challenge.par;
    return 2 + (uint32_t)(sqrtf((float)referee->falls.total) / 2);
}

// ---- Phases ----

static void enter(Referee *referee, RoundPhase phase, uint64_t ends_at) {
    referee->round.phase = phase;
    referee->round.phase_ends_at = ends_at;
}

static void ask_for_reset(Referee *referee) {
    referee->wants_reset = true;
    enter(referee, PHASE_COUNTDOWN, 0);
}

static Line finish_par(Referee *referee) {
    Round *round = &referee->round;
    Line against = round->shots < round->par   ? line_of("%u under par", round->par - round->shots)
                   : round->shots > round->par ? line_of("%u over par", round->shots - round->par)
                                               : line_of("on par");
    bool is_best = round->best == 0 || round->shots < round->best;
    if (is_best) {
        round->best = round->shots;
        records_set(&referee->records, &(Record){referee->scene, referee->layout, round->shots});
    }
    return line_of("Down in %u shot%s, %s; %s", round->shots, plural(round->shots), against.text,
                   is_best ? "a new best" : line_of("the best is %u", round->best).text);
}

static Line finish_versus(Referee *referee) {
    Line result = scoreboard_result(&referee->board);
    uint32_t wins = scoreboard_award(&referee->board);
    return wins > 1 ? line_of("%s, and has won %u rounds", result.text, wins) : result;
}

static void finish(Referee *referee, const Game *game) {
    referee->result =
        referee->round.mode == MODE_PAR ? finish_par(referee) : finish_versus(referee);
    referee->rounds_finished++;
    enter(referee, PHASE_OVER, game->tick + RESULT_TICKS);
}

static void keep_score(Referee *referee, const Game *game) {
    const Falls *falls = &referee->falls;
    Round *round = &referee->round;
    for (size_t i = 0; i < falls->latest.count; i++)
        scoreboard_credit(&referee->board, falls->latest.items[i]);
    for (size_t i = 0; i < falls->undone.count; i++)
        scoreboard_debit(&referee->board, falls->undone.items[i]);
    if (falls->latest.count > 0) referee->last_fall_at = game->tick;
    round->fallen = falls->count;
    round->goal = goal_of(referee, game);
    if (round->mode == MODE_SANDBOX || referee->has_reached_goal) return;
    if (round->mode == MODE_PAR)
        round->shots = referee->earlier_shots + (uint32_t)game->player_shots_fired;
    referee->has_reached_goal = round->fallen >= round->goal;
    referee->reached_goal_at = game->tick;
}

static bool has_settled(const Referee *referee, const Game *game) {
    return referee->has_reached_goal
           && (game->tick >= referee->last_fall_at + SETTLE_TICKS
               || game->tick >= referee->reached_goal_at + MAX_SETTLE_TICKS);
}

/// A round that is under way is kept for a while, for a player who has lost the connection.
static void wait_for_players(Referee *referee, const Game *game, bool is_due) {
    Round *round = &referee->round;
    if (game->player_shots_fired == 0 && round->phase != PHASE_OVER) {
        if (round->mode == MODE_VERSUS) enter(referee, PHASE_COUNTDOWN, 0);
    } else if (is_due || game->tick >= referee->occupied_at + EMPTY_ROUND_TICKS) {
        ask_for_reset(referee);
    }
}

static void advance(Referee *referee, const Game *game) {
    const Round *round = &referee->round;
    bool is_due = round->phase_ends_at > 0 && game->tick >= round->phase_ends_at;
    if (referee->board.players == 0) {
        wait_for_players(referee, game, is_due);
        return;
    }
    referee->occupied_at = game->tick;
    if (round->phase == PHASE_COUNTDOWN && round->phase_ends_at == 0)
        enter(referee, PHASE_COUNTDOWN, game->tick + COUNTDOWN_TICKS);
    else if (round->phase == PHASE_COUNTDOWN && is_due)
        enter(referee, PHASE_PLAYING, game->tick + referee->ticks_left);
    else if (round->phase == PHASE_PLAYING && (is_due || has_settled(referee, game)))
        finish(referee, game);
    else if (round->phase == PHASE_OVER && is_due)
        referee->wants_reset = true;
}

// ---- For the host ----

void referee_create(Referee *referee, Mode mode, uint32_t round_ticks) {
    *referee = (Referee){.round.mode = mode, .round_ticks = round_ticks};
}

void referee_destroy(Referee *referee) {
    falls_destroy(&referee->falls);
    scoreboard_destroy(&referee->board);
}

void referee_begin(Referee *referee, const Game *game, const Name *scene) {
    falls_destroy(&referee->falls);
    falls_create(&referee->falls, game);
    scoreboard_clear(&referee->board);
    referee->wants_reset = referee->has_reached_goal = false;
    referee->occupied_at = referee->last_fall_at = game->tick;
    referee->scene = *scene;
    referee->earlier_shots = 0;
    referee->ticks_left = referee->round_ticks;

    Round *round = &referee->round;
    *round = (Round){.mode = round->mode, .goal = goal_of(referee, game)};
    if (round->mode == MODE_VERSUS) round->phase = PHASE_COUNTDOWN;
    if (round->mode != MODE_PAR) return;
    referee->layout = records_layout(game, round->goal);
    round->best = records_find(&referee->records, scene, referee->layout);
    round->par = par_of(referee, game);
}

void referee_set_mode(Referee *referee, Mode mode) {
    referee->round = (Round){.mode = mode};
    ask_for_reset(referee);
}

void referee_observe(Referee *referee, const Game *game) {
    if (referee->wants_reset) return;
    if (referee->round.phase != PHASE_OVER) {
        falls_observe(&referee->falls, game, referee->board.scorer_ids);
        keep_score(referee, game);
    }
    if (referee->round.mode != MODE_SANDBOX) advance(referee, game);
}

void referee_seek(Referee *referee, const Game *game) {
    if (referee->wants_reset) return;
    falls_seek(&referee->falls, game);
    keep_score(referee, game);
}

bool referee_take_result(Referee *referee, Line *result) {
    if (!referee->result.text[0]) return false;
    *result = referee->result;
    referee->result.text[0] = '\0';
    return true;
}

static uint32_t whole_seconds(uint32_t ticks) {
    return (ticks + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}

Line referee_describe(const Referee *referee, const Game *game) {
    const Round *round = &referee->round;
    const char *mode = mode_name(round->mode);
    uint32_t ticks =
        round->phase_ends_at > game->tick ? (uint32_t)(round->phase_ends_at - game->tick) : 0;
    uint32_t seconds = whole_seconds(ticks);
    if (referee->wants_reset) return line_of("%s: setting the scene up again", mode);
    if (round->phase == PHASE_OVER) return line_of("%s: the next round is in %u s", mode, seconds);
    if (round->phase == PHASE_COUNTDOWN) {
        Line wait = round->phase_ends_at ? line_of("%s: the round starts in %u s", mode, seconds)
                                         : line_of("%s: waiting for a player", mode);
        if (round->fallen == 0 && referee->ticks_left == referee->round_ticks) return wait;
        return line_of("%s; %u of %u down, %u s left", wait.text, round->fallen,
                       referee->falls.total, whole_seconds(referee->ticks_left));
    }
    Line down = line_of("%s: %u of %u down", mode, round->fallen, referee->falls.total);
    if (round->mode == MODE_SANDBOX) return down;
    if (round->mode == MODE_VERSUS)
        return line_of("%s; goal %u, %u s left", down.text, round->goal, seconds);
    return line_of("%s after %u shot%s; goal %u, par %u", down.text, round->shots,
                   plural(round->shots), round->goal, round->par);
}

// ---- Resuming ----

RoundProgress progress_take(const Referee *referee, const Game *game) {
    const Round *round = &referee->round;
    RoundProgress progress = {.is_over = referee->wants_reset || round->phase == PHASE_OVER,
                              .falls.fallen = referee->falls.count,
                              .has_reached_goal = referee->has_reached_goal,
                              .shots = round->shots,
                              .par = round->par,
                              .layout = referee->layout,
                              .ticks_left = referee->ticks_left};
    if (round->phase == PHASE_PLAYING && round->phase_ends_at > game->tick)
        progress.ticks_left = (uint32_t)(round->phase_ends_at - game->tick);
    array_assign(&progress.scorers, &referee->board.scorers);
    if (!progress.is_over) progress.falls = falls_save(&referee->falls, game);
    return progress;
}

void progress_restore(const RoundProgress *progress, Referee *referee, const Game *game) {
    scoreboard_restore(&referee->board, &progress->scorers);
    if (progress->is_over) {
        for (size_t i = 0; i < referee->board.scorers.count; i++)
            referee->board.scorers.items[i].score = 0;
        return;
    }
    falls_restore(&referee->falls, &progress->falls, progress->scorers.count);
    Round *round = &referee->round;
    round->shots = referee->earlier_shots = progress->shots;
    round->par = progress->par;
    referee->layout = progress->layout;
    if (round->mode == MODE_PAR)
        round->best = records_find(&referee->records, &referee->scene, referee->layout);
    if (progress->ticks_left < referee->ticks_left) referee->ticks_left = progress->ticks_left;
    referee->has_reached_goal = progress->has_reached_goal;
    referee->reached_goal_at = game->tick;
    referee_seek(referee, game);
}

void progress_free(RoundProgress *progress) {
    array_free(&progress->scorers);
    array_free(&progress->falls.tags);
}
