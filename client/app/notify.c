#include "client/app/notify.h"

#include <stdio.h>

#include "client/app/local_game.h"
#include "client/connection/invitation.h"
#include "common/base/log.h"

void notify_problem(Ui *ui, const char *title, const Error *error) {
    log_warning("%s", error->message);
    ui_show_problem(ui, title, error->message);
}

static void print_access(const Listening *listening) {
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) interfaces = NULL;
    invitation_print(stdout, listening, interfaces);
    fflush(stdout);
    freeifaddrs(interfaces);
}

static void tell_of_access(Ui *ui, const Listening *listening) {
    print_access(listening);
    ui_add_access_notice(ui, local_game_access(listening));
}

static void tell_of_start(Ui *ui, const ConnectionManager *manager) {
    const HostingOptions *hosting = &manager->hosting;
    const Address *address = &manager->listening.address;
    if (hosting->port == NOT_GIVEN && address->port != DEFAULT_PORT)
        printf("Port %d is taken, so this world is on port %d.\n", DEFAULT_PORT, address->port);
    if (!host_is_loopback(address->host)) {
        tell_of_access(ui, &manager->listening);
    } else if (!hosting->recording) {
        print_access(&manager->listening);
        if (!host_is_loopback(hosting->bind.text))
            puts("To play with friends, press Esc and turn on \"Let others in\".");
        fflush(stdout);
    }
}

static void tell_of_refusal(Ui *ui, const ConnectionManager *manager) {
    static const char *const titles[] = {
        [SERVER_COMMAND_SCENE] = "Cannot load the scene",
        [SERVER_COMMAND_MODE] = "Cannot change the mode",
        [SERVER_COMMAND_BOTS] = "Cannot change the bots",
        [SERVER_COMMAND_RESUME] = "Cannot continue",
        [SERVER_COMMAND_PASSWORD] = "Cannot set the password",
        [SERVER_COMMAND_LISTEN] = "Cannot change who may join",
    };
    ui_show_problem(ui, titles[manager->command], manager->answer.message);
}

static void tell_cannot_host(Ui *ui, const LocalServer *server) {
    Error error;
    error_report(&error, local_server_failure(server, &error));
    ui_show_problem(ui, "Cannot host", error.message);
}

static void print_disconnection(const ConnectionManager *manager, const char *sequel) {
    Error error;
    error_set(&error, "%s: %s%s", manager->address_text, manager->disconnection.reason.message,
              sequel);
    error_report(&error, EXIT_STATUS_FAILED);
}

static void tell_of_end(Ui *ui, const ConnectionManager *manager) {
    const Disconnection *end = &manager->disconnection;
    const char *address = manager->is_hosting ? "" : manager->address_text;
    print_disconnection(manager, "");
    if (end->is_server_open)
        ui_show_open_server(ui, address);
    else
        ui_show_disconnection(ui, address, end->disconnect_reason, end->reason.message);
}

void notify_notice(Ui *ui, const char *notice) {
    ui_add_notice(ui, notice);
    printf("* %s\n", notice);
    fflush(stdout);
}

void notify_server_errors(Ui *ui, LocalServer *server) {
    for (ServerError each; server && local_server_take_error(server, &each);) {
        if (each.is_from_start)
            ui_add_notice(ui, each.error.message);
        else
            ui_show_problem(ui, "Your game has a problem", each.error.message);
    }
}

void notify_event(Ui *ui, const ConnectionManager *manager, ManagerEvent event) {
    switch (event) {
    case MANAGER_NO_EVENT:
    case MANAGER_JOINED: break;
    case MANAGER_LISTENING: tell_of_start(ui, manager); break;
    case MANAGER_ACCESS_CHANGED: tell_of_access(ui, &manager->listening); break;
    case MANAGER_COMMAND_FAILED: tell_of_refusal(ui, manager); break;
    case MANAGER_CANNOT_HOST: tell_cannot_host(ui, manager->server); break;
    case MANAGER_REJOINED: log_info("rejoined %s", manager->address_text); break;
    case MANAGER_LOST: print_disconnection(manager, "; trying to rejoin"); break;
    case MANAGER_ENDED: tell_of_end(ui, manager); break;
    }
}

// ---- The window's title ----

enum { STATE_SIZE = 400 };

static const char *round_words(const Round *round) {
    static const char *const phases[PHASE_COUNT] = {"round on | ", "get ready | ", "round over | "};
    return round->mode == MODE_SANDBOX ? "" : phases[round->phase];
}

static void describe_game(const ClientGame *game, ShotType chosen, char state[STATE_SIZE]) {
    const LabStatus *status = &game->lab.facts.status;
    const LessonPart *lesson = &game->lab.facts.lesson;
    const char *scene = game->roster.scene_name.text;
    char part[40] = "", speed[32] = "", lab[96];
    if (lesson->count > 0)
        snprintf(part, sizeof part, "part %u of %u | ", lesson->number, lesson->count);
    if (status->slowness > 1) snprintf(speed, sizeof speed, "1/%u speed | ", status->slowness);
    snprintf(lab, sizeof lab, "%s%s%s%s", status->is_recording ? "recording | " : "",
             game->lab.is_open ? "lab | " : "", part, status->is_paused ? "paused | " : speed);
    snprintf(state, STATE_SIZE, "%s%s%s%s%s | %zu %s | %zu %s", scene, scene[0] ? " | " : "", lab,
             round_words(&game->roster.round), SHOT_NAMES[chosen], game->player_count,
             game->player_count == 1 ? "player" : "players", game->body_count,
             game->body_count == 1 ? "body" : "bodies");
}

void notify_title(Window *window, const ConnectionManager *manager, const ClientGame *game,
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
