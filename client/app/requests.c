#include "client/app/requests.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "client/app/notify.h"

static void join_from_menu(const RequestTargets *to, const UiRequest *request,
                           const Password *password) {
    Address address;
    Error error;
    if (!address_parse(request->address, &address, &error)) {
        notify_problem(to->ui, "That is not an address", &error);
        return;
    }
    Settings settings = to->preferences->current;
    snprintf(settings.last_address, sizeof settings.last_address, "%s", request->address);
    preferences_change(to->preferences, &settings, clock_now());
    manager_join(to->manager, &address, password);
}

/// What follows the command, or NULL for any other line.
static const char *scene_named_in(const Line *line) {
    static const char command[] = "/scene ";
    if (strncasecmp(line->text, command, strlen(command)) != 0) return NULL;
    const char *rest = line->text + strlen(command);
    return rest + strspn(rest, " ");
}

static void change_local_game(const RequestTargets *to, const UiRequest *request) {
    if (!local_game_serve(to->local_game, request, to->game->roster.round.mode))
        ui_show_problem(to->ui, "Nothing has changed",
                        "your server is busy; try again in a moment");
}

static void say(const RequestTargets *to, const Line *line) {
    const char *scene = scene_named_in(line);
    if (scene && local_game_is_running(to->manager)) {  // only its console may load a file
        UiRequest request = {.kind = UI_SCENE};
        snprintf(request.scene, sizeof request.scene, "%s", scene);
        change_local_game(to, &request);
        return;
    }
    Connection *connection = to->manager->connection;
    bool was_sent = connection && client_session_say(connection_lock(connection), line->text);
    if (connection) connection_unlock(connection);
    if (!was_sent)
        ui_add_notice(to->ui, "Your line was not sent: the server is not answering.");
    else if (to->game->stats.silence > NOTICEABLE_SILENCE)
        ui_add_notice(to->ui, "The server is not answering, so your line may not arrive.");
}

static void change_scene(const RequestTargets *to, const UiRequest *request) {
    if (local_game_is_running(to->manager)) {
        change_local_game(to, request);
        return;
    }
    Line line;
    snprintf(line.text, sizeof line.text, "/scene %.*s", MAX_NAME_BYTES, request->scene);
    say(to, &line);
}

static void change_settings(const RequestTargets *to, const Settings *settings) {
    bool is_renamed = strcmp(settings->name.text, to->preferences->current.name.text) != 0;
    preferences_change(to->preferences, settings, clock_now());
    if (!is_renamed) return;
    ConnectionManager *manager = to->manager;
    manager->joining.name = settings->name;
    if (!manager->connection) return;
    client_session_rename(connection_lock(manager->connection), manager->joining.name.text);
    connection_unlock(manager->connection);
}

void request_serve(const RequestTargets *to, const UiRequest *request) {
    Password password;
    snprintf(password.text, sizeof password.text, "%s", request->password);
    switch (request->kind) {
    case UI_HOST:
    case UI_CONTINUE:
    case UI_OPEN:
    case UI_CLOSE:
    case UI_PASSWORD: change_local_game(to, request); break;
    case UI_SCENE: change_scene(to, request); break;
    case UI_JOIN: join_from_menu(to, request, &password); break;
    case UI_RETRY: manager_retry(to->manager, password.text[0] ? &password : NULL); break;
    case UI_RETRY_OPEN: manager_retry(to->manager, &(Password){0}); break;
    case UI_LEAVE: manager_leave(to->manager); break;
    case UI_SAY: say(to, &request->line); break;
    case UI_SETTINGS: change_settings(to, &request->settings); break;
    case UI_LAB: client_lab_ask(&to->game->lab, request->lab); break;
    case UI_QUIT: break;
    }
}
