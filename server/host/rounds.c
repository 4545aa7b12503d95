#include "server/host/rounds.h"

#include <string.h>

#include "common/base/log.h"

static void publish(const Referee *referee, Sessions *sessions) {
    sessions_set_round(sessions, &referee->round);
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        sessions_set_score(sessions, player, scoreboard_score(&referee->board, player));
}

void rounds_begin(Referee *referee, Sessions *sessions, const Game *game, const Name *scene) {
    referee_begin(referee, game, scene);
    publish(referee, sessions);
}

void rounds_observe(Referee *referee, const TimelineTick *tick) {
    if (tick->is_new_step)
        referee_observe(referee, tick->result.game);
    else if (tick->result.change != TICK_STILL)
        referee_seek(referee, tick->result.game);
}

void rounds_announce(Referee *referee, Sessions *sessions) {
    publish(referee, sessions);
    Line result;
    if (!referee_take_result(referee, &result)) return;
    sessions_say(sessions, result.text);
    log_info("result: %s on %s, %u of %u down: %s", mode_name(referee->round.mode),
             referee->scene.text, referee->round.fallen, referee->falls.total, result.text);
}

void rounds_follow_player(Scoreboard *board, const SessionEvent *event) {
    Identity identity = {.name = event->info.name};
    memcpy(identity.token, event->info.token, TOKEN_BYTES);
    if (event->kind == SESSION_JOINED) scoreboard_join(board, event->player, &identity);
    if (event->kind == SESSION_LEFT) scoreboard_leave(board, event->player);
    if (event->kind == SESSION_RENAMED) scoreboard_rename(board, event->player, &identity.name);
}
