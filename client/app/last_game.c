#include "client/app/last_game.h"

#include <stdio.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MOST_DAYS = 999 };

static int64_t local_day(time_t time) {
    struct tm local = {0};
    localtime_r(&time, &local);
    return (time + local.tm_gmtoff) / DAY;
}

SavedAge saved_age(int64_t saved_at, int64_t now) {
    if (saved_at > now - MINUTE) return (SavedAge){"just now"};
    if (saved_at < now - (int64_t)MOST_DAYS * DAY) return (SavedAge){"long ago"};
    int days = (int)(local_day(now) - local_day(saved_at));
    SavedAge age;
    if (now - saved_at < HOUR)
        snprintf(age.text, sizeof age.text, "%d min ago", (int)(now - saved_at) / MINUTE);
    else if (days < 2)
        snprintf(age.text, sizeof age.text, "%s", days < 1 ? "today" : "yesterday");
    else
        snprintf(age.text, sizeof age.text, "%d days ago", days);
    return age;
}

static void peek(LastGame *last) {
    last->is_on_offer = last->folder[0] && state_folder_peek(last->folder, &last->saved);
}

void last_game_find(LastGame *last) {
    if (!state_folder_choose("solo", last->folder, &(Error){0})) last->folder[0] = '\0';
    peek(last);
}

void last_game_follow(LastGame *last, const ConnectionManager *manager, ManagerEvent event) {
    if (event == MANAGER_LISTENING) {
        peek(last);
        last->is_on_offer &= !manager->hosting.resumes;
        last->awaits_server = true;
    }
    bool is_offered;
    if (manager_is_on_own_server(manager) && !manager->hosting.recording
        && local_server_take_offer(manager->server, &is_offered)) {
        peek(last);
        last->is_on_offer &= is_offered;
    }
    if (last->awaits_server && local_server_state(manager->server) == SERVER_ENDED) {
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
