#include "client/app/last_game.h"

#include <time.h>

#include "client/connection/saved_age.h"

static void peek(LastGame *last) {
    last->is_on_offer = last->folder[0] && state_folder_peek(last->folder, &last->saved);
}

void last_game_find(LastGame *last) {
    if (!state_folder_choose("solo", last->folder, &(Error){0})) last->folder[0] = '\0';
    peek(last);
}

void last_game_follow(LastGame *last, const Visit *visit, VisitNews news) {
    if (news == NEWS_LISTENING) {
        peek(last);
        last->is_on_offer &= !visit->hosting.resumes;
        last->awaits_server = true;
    }
    if (news == NEWS_DONE && visit->command == COMMAND_RESUME) last->is_on_offer = false;
    if (last->awaits_server && local_server_state(visit->server) == SERVER_ENDED) {
        peek(last);
        last->awaits_server = false;
    }
}

UiLastGame last_game_describe(const LastGame *last) {
    if (!last->is_on_offer) return (UiLastGame){0};
    UiLastGame game = {.scene = last->saved.scene, .mode = last->saved.mode};
    snprintf(game.age, sizeof game.age, "%s", saved_age(last->saved.saved_at, time(NULL)).text);
    return game;
}
