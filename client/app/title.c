#include "client/app/title.h"

#include <stdio.h>

enum { STATE_SIZE = 400 };

static const char *round_words(const Round *round) {
    static const char *const phases[PHASE_COUNT] = {"round on | ", "get ready | ", "round over | "};
    return round->mode == MODE_SANDBOX ? "" : phases[round->phase];
}

typedef struct {
    char text[96];
} LabWords;

static LabWords lab_words(const ClientLab *lab) {
    const LabStatus *status = &lab->facts.status;
    const LessonPart *lesson = &lab->facts.lesson;
    char part[40] = "", speed[32] = "";
    if (lesson->count > 0)
        snprintf(part, sizeof part, "part %u of %u | ", lesson->number, lesson->count);
    if (status->slowness > 1) snprintf(speed, sizeof speed, "1/%u speed | ", status->slowness);
    LabWords words;
    snprintf(words.text, sizeof words.text, "%s%s%s%s", status->is_recording ? "recording | " : "",
             lab->is_open ? "lab | " : "", part, status->is_paused ? "paused | " : speed);
    return words;
}

static void describe_game(const ClientGame *game, ShotType chosen, char state[STATE_SIZE]) {
    const char *scene = game->roster.scene_name.text;
    snprintf(state, STATE_SIZE, "%s%s%s%s%s | %zu %s | %zu %s", scene, scene[0] ? " | " : "",
             lab_words(&game->lab).text, round_words(&game->roster.round), shot_spec(chosen)->name,
             game->player_count, game->player_count == 1 ? "player" : "players", game->body_count,
             game->body_count == 1 ? "body" : "bodies");
}

void title_show(Window *window, const ConnectionManager *manager, const ClientGame *game,
                ShotType chosen, const char *screen) {
    const char *address = manager->address_text;
    char state[STATE_SIZE] = "not connected", title[WINDOW_TITLE_SIZE];
    switch (manager->state) {
    case CONNECTION_OFFLINE: break;
    case CONNECTION_STARTING: snprintf(state, STATE_SIZE, "starting a server"); break;
    case CONNECTION_JOINING: snprintf(state, STATE_SIZE, "joining %s", address); break;
    case CONNECTION_REJOINING: snprintf(state, STATE_SIZE, "rejoining %s", address); break;
    case CONNECTION_PLAYING: describe_game(game, chosen, state); break;
    }
    if (!screen[0]) screen = window_holds_mouse(window) ? "Esc for the menu" : "click to play";
    snprintf(title, sizeof title, "Topple | %s | %.96s", state, screen);
    window_set_title(window, title);
}
