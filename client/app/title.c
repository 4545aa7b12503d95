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

static void describe_game(const App *app, char state[STATE_SIZE]) {
    const Game *game = &app->game;
    const char *scene = game->roster.scene_name.text;
    snprintf(state, STATE_SIZE, "%s%s%s%s%s | %zu %s | %zu %s", scene, scene[0] ? " | " : "",
             lab_words(&game->lab).text, round_words(&game->roster.round),
             shot_spec(app->input.chosen)->name, game->player_count,
             game->player_count == 1 ? "player" : "players", game->body_count,
             game->body_count == 1 ? "body" : "bodies");
}

static void describe_visit(const App *app, char state[STATE_SIZE]) {
    const char *place = app->visit.place;
    switch (app->visit.state) {
    case VISIT_NONE: snprintf(state, STATE_SIZE, "not connected"); break;
    case VISIT_STARTING: snprintf(state, STATE_SIZE, "starting a server"); break;
    case VISIT_JOINING: snprintf(state, STATE_SIZE, "joining %s", place); break;
    case VISIT_REJOINING: snprintf(state, STATE_SIZE, "rejoining %s", place); break;
    case VISIT_PLAYING: describe_game(app, state); break;
    }
}

void title_show(const App *app) {
    const char *screen = ui_screen_name(app->ui);
    if (!screen[0]) screen = window_holds_mouse(app->window) ? "Esc for the menu" : "click to play";
    char state[STATE_SIZE], title[WINDOW_TITLE_SIZE];
    describe_visit(app, state);
    snprintf(title, sizeof title, "Topple | %s | %.96s", state, screen);
    window_set_title(app->window, title);
}
