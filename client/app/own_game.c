#include "client/app/own_game.h"

#include <string.h>

#include "client/connection/invitation.h"
#include "common/base/memory.h"
#include "common/system/user_folders.h"

typedef struct {
    char text[PATH_MAX];
} Path;

/// No shell has seen what was typed on the screen.
static Path expand_home(const char *typed) {
    const char *home = strncmp(typed, "~/", 2) == 0 ? user_home_folder() : NULL;
    Path path;
    snprintf(path.text, sizeof path.text, "%s%s", home ? home : "", home ? typed + 1 : typed);
    return path;
}

static void command(App *app, const Command *commands, size_t count) {
    if (!visit_command(&app->visit, commands, count))
        ui_show_problem(app->ui, "Nothing has changed",
                        "your server is busy; try again in a moment");
}

bool own_game_is_running(const App *app) {
    return visit_is_on_own_server(&app->visit) && !app->visit.hosting.recording;
}

// ---- Worlds ----

void own_game_start(App *app, HostingOptions hosting) {
    // Another window may have begun to host since the folder was chosen.
    const LocalServer *ours = app->visit.server;
    if (!hosting.resumes && (!ours || local_server_state(ours) == SERVER_ENDED))
        last_game_find(&app->last_game);
    if (hosting.recording && hosting.port == NOT_GIVEN) hosting.port = 0;
    if (!hosting.recording && app->last_game.folder[0]) hosting.state = app->last_game.folder;
    hosting.name = app->visit.joining.name;  // by which friends know it on the LAN
    visit_host(&app->visit, &hosting);
}

/// A private game, with those flags that hold for the whole run.
static HostingOptions hosting_from_menu(const App *app) {
    const HostingOptions *flags = &app->options->hosting;
    return (HostingOptions){.bind = flags->bind,
                            .port = flags->port,
                            .bots = NOT_GIVEN,
                            .password = flags->password,
                            .admin_password = flags->admin_password};
}

static void change_game(App *app, const char *scene, const UiRequest *request) {
    char bots[16];
    snprintf(bots, sizeof bots, "%d", request->bots);
    Command commands[3] = {{COMMAND_SCENE, scene}};
    size_t count = 1;
    if (request->mode != app->game.roster.round.mode)
        commands[count++] = (Command){COMMAND_MODE, mode_name(request->mode)};
    commands[count++] = (Command){COMMAND_BOTS, bots};
    command(app, commands, count);
}

void own_game_host(App *app, const UiRequest *request) {
    Path scene = expand_home(request->scene);
    if (own_game_is_running(app)) {
        change_game(app, scene.text, request);
        return;
    }
    HostingOptions hosting = hosting_from_menu(app);
    hosting.scene = scene.text;
    hosting.mode = mode_name(request->mode);
    hosting.bots = request->bots;
    hosting.is_lab = request->is_lab;
    hosting.is_public = request->is_public;
    if (request->password[0]) memcpy(hosting.password.text, request->password, MAX_PASSWORD_BYTES);
    own_game_start(app, hosting);
}

void own_game_continue(App *app) {
    HostingOptions hosting = hosting_from_menu(app);
    hosting.resumes = true;
    if (own_game_is_running(app))
        command(app, &(Command){.kind = COMMAND_RESUME}, 1);
    else
        own_game_start(app, hosting);
}

void own_game_change_scene(App *app, const char *scene) {
    Path path = expand_home(scene);
    command(app, &(Command){COMMAND_SCENE, path.text}, 1);
}

// ---- Who may join ----

void own_game_open(App *app, const char *password) {
    const Command commands[] = {{COMMAND_PASSWORD, password},
                                {COMMAND_LISTEN, hosting_address(&app->visit.hosting, true)}};
    size_t first = password[0] ? 0 : 1;
    command(app, commands + first, COUNT_OF(commands) - first);
}

void own_game_close(App *app) {
    command(app, &(Command){COMMAND_LISTEN, hosting_address(&app->visit.hosting, false)}, 1);
}

void own_game_set_password(App *app, const char *password) {
    command(app, &(Command){COMMAND_PASSWORD, password}, 1);
}

UiAccess own_game_access(const App *app) {
    const Listening *listening = &app->visit.listening;
    UiAccess access = {.is_open = !host_is_loopback(listening->address.host),
                       .has_password = listening->has_password};
    struct ifaddrs *interfaces = NULL;
    if (!access.is_open || getifaddrs(&interfaces) != 0) interfaces = NULL;
    Address address;
    if (invitation_address(listening, interfaces, &address))
        snprintf(access.address, sizeof access.address, "%.15s:%d", address.host, address.port);
    freeifaddrs(interfaces);
    return access;
}
