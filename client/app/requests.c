#include "client/app/requests.h"

#include <stdio.h>
#include <string.h>

#include "client/app/news.h"

static void host(App *app, Hosting hosting) {
    // A recording is for this machine alone, unless the flags say otherwise.
    if (hosting.recording && !hosting.bind) hosting.bind = LOOPBACK;
    if (hosting.recording && hosting.port == NOT_GIVEN) hosting.port = 0;
    hosting.name = app->visit.joining.name;  // by which friends know it on the LAN
    visit_host(&app->visit, &hosting);
}

void requests_begin(App *app) {
    const Options *options = app->options;
    app->visit.joining.name = preferences_name(&app->preferences);
    app->visit.joining.faults = options->faults;
    app->is_as_launched = !options->starts_in_menu;
    if (options->starts_in_menu) return;
    if (options->is_hosting)
        host(app, options->hosting);
    else
        visit_join(&app->visit, &options->server, &options->hosting.password);
}

static Password password_of(const UiRequest *request) {
    Password password;
    snprintf(password.text, sizeof password.text, "%s", request->password);
    return password;
}

// --bind and --port hold for the whole run.
static void host_from_menu(App *app, const UiRequest *request) {
    Hosting hosting = app->options->hosting;
    hosting.scene = request->scene;
    hosting.mode = mode_name(request->mode);
    hosting.bots = request->bots;
    hosting.is_lab = request->is_lab;
    hosting.recording = hosting.record_to = NULL;
    hosting.password = password_of(request);
    if (!request->is_public) hosting.bind = LOOPBACK;
    host(app, hosting);
}

static void join_from_menu(App *app, const UiRequest *request) {
    Address address;
    Error error;
    if (!address_parse(request->address, &address, &error)) {
        news_tell_problem(app, "That is not an address", &error);
        return;
    }
    Settings settings = app->preferences.current;
    snprintf(settings.last_address, sizeof settings.last_address, "%s", request->address);
    preferences_change(&app->preferences, &settings, clock_now());
    Password password = password_of(request);
    visit_join(&app->visit, &address, &password);
}

static void say(App *app, const Line *line) {
    Link *link = app->visit.link;
    bool was_sent = link && client_session_say(link_acquire(link), line->text);
    if (link) link_release(link);
    if (!was_sent)
        ui_add_notice(app->ui, "Your line was not sent: the server is not answering.");
    else if (app->game.stats.silence > NOTICEABLE_SILENCE)
        ui_add_notice(app->ui, "The server is not answering, so your line may not arrive.");
}

static void change_settings(App *app, const Settings *settings) {
    bool is_renamed = strcmp(settings->name.text, app->preferences.current.name.text) != 0;
    preferences_change(&app->preferences, settings, clock_now());
    if (!is_renamed) return;
    Visit *visit = &app->visit;
    visit->joining.name = preferences_name(&app->preferences);
    if (!visit->link) return;
    client_session_rename(link_acquire(visit->link), visit->joining.name.text);
    link_release(visit->link);
}

static void serve(App *app, const UiRequest *request) {
    Password password = password_of(request);
    switch (request->kind) {
    case UI_HOST:
        app->is_as_launched = false;
        host_from_menu(app, request);
        break;
    case UI_JOIN: join_from_menu(app, request); break;
    case UI_RETRY: visit_retry(&app->visit, password.text[0] ? &password : NULL); break;
    case UI_RETRY_OPEN: visit_retry(&app->visit, &(Password){0}); break;
    case UI_LEAVE:
        if (app->visit.state != VISIT_NONE) app->status = EXIT_STATUS_OK;
        visit_leave(&app->visit);
        break;
    case UI_SAY: say(app, &request->line); break;
    case UI_SETTINGS: change_settings(app, &request->settings); break;
    case UI_LAB: client_lab_ask(&app->game.lab, request->lab); break;
    case UI_QUIT: app->is_quitting = true; break;
    }
}

void requests_serve(App *app) {
    for (UiRequest request; ui_take_request(app->ui, &request);) serve(app, &request);
}
