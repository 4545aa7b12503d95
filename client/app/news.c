#include "client/app/news.h"

#include <stdio.h>
#include <string.h>

#include "client/app/own_game.h"
#include "client/connection/invitation.h"
#include "common/base/log.h"

void news_tell_problem(App *app, const char *title, const Error *error) {
    log_warning("%s", error->message);
    ui_show_problem(app->ui, title, error->message);
}

static void print_access(const App *app) {
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) interfaces = NULL;
    invitation_print(stdout, &app->visit.listening, interfaces);
    fflush(stdout);
    freeifaddrs(interfaces);
}

static void tell_of_access(App *app) {
    print_access(app);
    ui_add_access_notice(app->ui, own_game_access(app));
}

static void tell_of_start(App *app) {
    const HostingOptions *hosting = &app->visit.hosting;
    const Address *address = &app->visit.listening.address;
    if (hosting->port == NOT_GIVEN && address->port != DEFAULT_PORT)
        printf("Port %d is taken, so this world is on port %d.\n", DEFAULT_PORT, address->port);
    if (!host_is_loopback(address->host)) {
        tell_of_access(app);
    } else if (!hosting->recording) {
        print_access(app);
        if (!host_is_loopback(hosting->bind.text))
            puts("To play with friends, press Esc and turn on \"Let others in\".");
        fflush(stdout);
    }
    // Whoever started from the menu has seen the offer.
    UiLastGame last = last_game_describe(&app->last_game);
    if (app->is_as_launched && !hosting->recording && last.scene.text[0]) {
        char notice[MAX_LINE_BYTES];
        snprintf(notice, sizeof notice, "Your last game (%s, %s) is under Continue in the menu.",
                 last.scene.text, last.age);
        ui_add_notice(app->ui, notice);
    }
    app->is_as_launched = false;
}

static void tell_of_refusal(App *app) {
    static const char *const titles[] = {
        [COMMAND_SCENE] = "Cannot load the scene",
        [COMMAND_MODE] = "Cannot change the mode",
        [COMMAND_BOTS] = "Cannot change the bots",
        [COMMAND_RESUME] = "Cannot continue",
        [COMMAND_PASSWORD] = "Cannot set the password",
        [COMMAND_LISTEN] = "Cannot change who may join",
    };
    ui_show_problem(app->ui, titles[app->visit.command], app->visit.answer.message);
}

// A command line that cannot be obeyed ends the program, as a script expects.
static void tell_cannot_host(App *app) {
    Error error;
    ExitStatus status = local_server_failure(app->visit.server, &error);
    app->status = error_report(&error, app->is_as_launched ? status : EXIT_STATUS_FAILED);
    app->is_quitting |= app->is_as_launched;
    ui_show_problem(app->ui, "Cannot host", error.message);
}

static void report_ending(App *app, const char *sequel) {
    Error error;
    error_set(&error, "%s: %s%s", app->visit.place, app->visit.ending.reason.message, sequel);
    app->status = error_report(&error, EXIT_STATUS_FAILED);
}

static void tell_of_end(App *app) {
    const Disconnection *ending = &app->visit.ending;
    const char *address = app->visit.is_hosting ? "" : app->visit.place;
    report_ending(app, "");
    if (ending->is_server_open)
        ui_show_open_server(app->ui, address);
    else
        ui_show_ending(app->ui, address, ending->disconnect_reason, ending->reason.message);
}

static void welcome(App *app, bool is_back) {
    Pilot pilot = app->game.pilot;
    pilot_return(&pilot);
    memset(&app->game, 0, sizeof app->game);
    if (is_back) app->game.pilot = pilot;
    app->status = EXIT_STATUS_OK;
    if (is_back) log_info("rejoined %s", app->visit.place);
}

void news_follow(App *app, VisitNews news) {
    switch (news) {
    case NEWS_NONE: break;
    case NEWS_LISTENING: tell_of_start(app); break;
    case NEWS_ACCESS: tell_of_access(app); break;
    case NEWS_DONE:  // bots are told of as they come and go
        if (app->visit.command != COMMAND_BOTS) ui_add_notice(app->ui, app->visit.answer.message);
        break;
    case NEWS_REFUSED: tell_of_refusal(app); break;
    case NEWS_CANNOT_HOST: tell_cannot_host(app); break;
    case NEWS_JOINED: welcome(app, false); break;
    case NEWS_REJOINED: welcome(app, true); break;
    case NEWS_LOST: report_ending(app, "; trying to rejoin"); break;
    case NEWS_ENDED: tell_of_end(app); break;
    }
}
