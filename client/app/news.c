#include "client/app/news.h"

#include <stdio.h>
#include <string.h>

#include "client/visit/invitation.h"
#include "common/base/log.h"

void news_tell_problem(App *app, const char *title, const Error *error) {
    log_warning("%s", error->message);
    ui_show_problem(app->ui, title, error->message);
}

static void invite_friends(App *app) {
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) interfaces = NULL;
    const Listening *listening = local_server_listening(app->visit.server);
    invitation_print(stdout, listening, interfaces);
    if (app->visit.hosting.password.text[0])
        puts("They need the password too, in --password-file FILE or in " PASSWORD_VARIABLE ".");
    fflush(stdout);

    Address address;
    if (invitation_address(listening, interfaces, &address)) {
        char notice[80];
        snprintf(app->invitation, sizeof app->invitation, "%.15s:%d", address.host, address.port);
        snprintf(notice, sizeof notice, "Friends can join you at %s", app->invitation);
        ui_add_notice(app->ui, notice);
    }
    freeifaddrs(interfaces);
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
    const Ending *ending = &app->visit.ending;
    const char *address = app->visit.is_hosting ? "" : app->visit.place;
    report_ending(app, "");
    if (ending->is_server_open)
        ui_show_open_server(app->ui, address);
    else
        ui_show_ending(app->ui, address, ending->farewell, ending->reason.message);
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
    case NEWS_LISTENING:
        app->is_as_launched = false;
        app->invitation[0] = '\0';
        if (!app->visit.hosting.recording) invite_friends(app);
        break;
    case NEWS_CANNOT_HOST: tell_cannot_host(app); break;
    case NEWS_JOINED: welcome(app, false); break;
    case NEWS_REJOINED: welcome(app, true); break;
    case NEWS_LOST: report_ending(app, "; trying to rejoin"); break;
    case NEWS_ENDED: tell_of_end(app); break;
    }
}
