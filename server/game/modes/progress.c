#include "server/game/modes/progress.h"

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
