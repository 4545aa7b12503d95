#include "server/game/modes/progress.h"

#include "server/game/modes/piece.h"

static void take_claims(RoundProgress *progress, const Falls *falls, const Game *game) {
    for (EntityId id = 0; id < falls->first_prop; id++) {
        if (!game_has_body(game, id)) continue;
        const Piece *piece = &falls->pieces[id];
        // After a rewind, a piece is as it will be at the furthest tick.
        bool has_fallen = piece->state != PIECE_STANDING && falls->fates[id].tick <= falls->tick;
        if (piece->hit > 0)
            array_push(&progress->claims,
                       (Claim){progress->first_prop, piece->culprit, has_fallen, piece->home});
        progress->first_prop++;
    }
}

RoundProgress progress_take(const Referee *referee, const Game *game) {
    const Round *round = &referee->round;
    RoundProgress progress = {.is_over = referee->wants_reset || round->phase == PHASE_OVER,
                              .fallen = referee->falls.count,
                              .has_reached_goal = referee->has_reached_goal,
                              .shots = round->shots,
                              .par = round->par,
                              .layout = referee->layout,
                              .ticks_left = referee->ticks_left};
    if (round->phase == PHASE_PLAYING && round->phase_ends_at > game->tick)
        progress.ticks_left = (uint32_t)(round->phase_ends_at - game->tick);
    array_assign(&progress.contenders, &referee->board.contenders);
    if (!progress.is_over) take_claims(&progress, &referee->falls, game);
    return progress;
}

static void restore_falls(const RoundProgress *progress, Falls *falls) {
    for (; falls->first_prop > progress->first_prop; falls->first_prop--) {
        Piece *prop = &falls->pieces[falls->first_prop - 1];
        falls->total -= prop->state == PIECE_STANDING;
        prop->state = PIECE_IGNORED;
    }
    falls->hits = 1;
    for (size_t i = 0; i < progress->claims.count; i++) {
        const Claim *claim = &progress->claims.items[i];
        if (claim->body >= falls->first_prop || claim->culprit > progress->contenders.count)
            continue;
        Piece *piece = &falls->pieces[claim->body];
        if (piece->state != PIECE_STANDING) continue;
        piece->hit = falls->hits;
        piece->culprit = claim->culprit;
        piece->fresh_until = falls->now + 1;  // and for longer if it moves
        if (claim->has_fallen)
            piece->state = PIECE_FALLEN;
        else
            piece->home = claim->home;
        falls->total -= claim->has_fallen;
    }
    falls->count = progress->fallen;
    falls->total += progress->fallen;
}

void progress_restore(const RoundProgress *progress, Referee *referee, const Game *game) {
    scoreboard_restore(&referee->board, &progress->contenders);
    if (progress->is_over) {
        for (size_t i = 0; i < referee->board.contenders.count; i++)
            referee->board.contenders.items[i].score = 0;
        return;
    }
    restore_falls(progress, &referee->falls);
    Round *round = &referee->round;
    round->shots = referee->earlier_shots = progress->shots;
    round->par = progress->par;
    referee->layout = progress->layout;
    if (round->mode == MODE_PAR)
        round->best = records_find(&referee->records, &referee->scene, referee->layout);
    if (progress->ticks_left < referee->ticks_left) referee->ticks_left = progress->ticks_left;
    referee->has_reached_goal = progress->has_reached_goal;
    referee->reached_goal_at = game->tick;
    referee_review(referee, game);
}

void progress_free(RoundProgress *progress) {
    array_free(&progress->contenders);
    array_free(&progress->claims);
}
