#include "server/host/host_rounds.h"

#include <string.h>

#include "common/base/log.h"
#include "common/system/clock.h"

static void publish(Host *host) {
    sessions_set_round(host->sessions, &host->referee.round);
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        sessions_set_score(host->sessions, player, scoreboard_score(&host->referee.board, player));
}

void rounds_name_scene(Host *host) {
    // The folders of a path are nobody's business but the host's.
    const char *name = host_scene_path(host), *slash = strrchr(name, '/');
    host->scene_name = name_from(slash ? slash + 1 : name);
    sessions_set_scene_name(host->sessions, host->scene_name.text);
}

void rounds_begin(Host *host) {
    rounds_name_scene(host);
    referee_begin(&host->referee, &host->world.game, &host->scene_name);
    publish(host);
}

void rounds_observe(Host *host, TickChange news) {
    if (host->cinema) return;
    Nanoseconds start = clock_now();
    if (host->lab.has_new_step)
        referee_observe(&host->referee, &host->world.game);
    else if (news != TICK_STILL)
        referee_seek(&host->referee, &host->world.game);
    publish(host);
    durations_add(&host->rulings, clock_now() - start);

    Line result;
    if (!referee_take_result(&host->referee, &result)) return;
    sessions_say(host->sessions, result.text);
    log_info("result: %s on %s, %u of %u down: %s", mode_name(host->referee.round.mode),
             host->scene_name.text, host->referee.round.fallen, host->referee.falls.total,
             result.text);
}

void rounds_follow_player(Host *host, const SessionEvent *event) {
    Scoreboard *board = &host->referee.board;
    Identity identity = {.name = event->info.name};
    memcpy(identity.token, event->info.token, TOKEN_BYTES);
    if (event->kind == SESSION_JOINED) scoreboard_join(board, event->player, &identity);
    if (event->kind == SESSION_LEFT) scoreboard_leave(board, event->player);
    if (event->kind == SESSION_RENAMED) scoreboard_rename(board, event->player, &identity.name);
}

void rounds_advertise(Host *host) {
    beacon_set(&host->beacon, host->transport,
               &(ServerStatus){.name = host->name,
                               .scene = host->scene_name,
                               .mode = host->referee.round.mode,
                               .players = sessions_stats(host->sessions).players,
                               .max_players = (uint32_t)host->flags.max_players,
                               .has_password = host->flags.password.text[0] != '\0'});
}
