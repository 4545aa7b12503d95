#include "client/app/requests.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "client/app/news.h"
#include "client/app/own_game.h"

void requests_begin(App *app) {
    const Options *options = app->options;
    app->visit.joining.name = app->preferences.current.name;
    app->visit.joining.faults = options->faults;
    app->is_as_launched = !options->starts_in_menu;
    if (options->starts_in_menu) return;
    if (options->is_hosting)
        own_game_start(app, options->hosting);
    else
        visit_join(&app->visit, &options->server, &options->hosting.password);
}

static Password password_of(const UiRequest *request) {
    Password password;
    snprintf(password.text, sizeof password.text, "%s", request->password);
    return password;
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

/// What follows the command, or NULL for any other line.
static const char *scene_named_in(const Line *line) {
    static const char command[] = "/scene ";
    if (strncasecmp(line->text, command, strlen(command)) != 0) return NULL;
    const char *rest = line->text + strlen(command);
    return rest + strspn(rest, " ");
}

static void say(App *app, const Line *line) {
    const char *scene = scene_named_in(line);
    if (scene && own_game_is_running(app)) {  // only its console may load a file
        own_game_change_scene(app, scene);
        return;
    }
    Link *link = app->visit.link;
    bool was_sent = link && client_session_say(link_acquire(link), line->text);
    if (link) link_release(link);
    if (!was_sent)
        ui_add_notice(app->ui, "Your line was not sent: the server is not answering.");
    else if (app->game.stats.silence > NOTICEABLE_SILENCE)
        ui_add_notice(app->ui, "The server is not answering, so your line may not arrive.");
}

static void change_scene(App *app, const char *scene) {
    if (own_game_is_running(app)) {
        own_game_change_scene(app, scene);
        return;
    }
    Line line;
    snprintf(line.text, sizeof line.text, "/scene %.*s", MAX_NAME_BYTES, scene);
    say(app, &line);
}

static void change_settings(App *app, const Settings *settings) {
    bool is_renamed = strcmp(settings->name.text, app->preferences.current.name.text) != 0;
    preferences_change(&app->preferences, settings, clock_now());
    if (!is_renamed) return;
    Visit *visit = &app->visit;
    visit->joining.name = settings->name;
    if (!visit->link) return;
    client_session_rename(link_acquire(visit->link), visit->joining.name.text);
    link_release(visit->link);
}

static void serve(App *app, const UiRequest *request) {
    Password password = password_of(request);
    switch (request->kind) {
    case UI_HOST:
        app->is_as_launched = false;
        own_game_host(app, request);
        break;
    case UI_CONTINUE:
        app->is_as_launched = false;
        own_game_continue(app);
        break;
    case UI_SCENE: change_scene(app, request->scene); break;
    case UI_OPEN: own_game_open(app, request->password); break;
    case UI_CLOSE: own_game_close(app); break;
    case UI_PASSWORD: own_game_set_password(app, request->password); break;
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
