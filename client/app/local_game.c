#include "client/app/local_game.h"

#include <string.h>
#include <sys/stat.h>

#include "client/connection/invitation.h"
#include "common/base/memory.h"
#include "common/system/user_folders.h"

bool local_game_is_running(const ConnectionManager *manager) {
    return manager_is_on_own_server(manager) && !manager->hosting.recording;
}

void local_game_start(LocalGame *game, HostingOptions hosting) {
    // Another window may have begun to host since the folder was chosen.
    const LocalServer *ours = game->manager->server;
    if (!hosting.resumes && (!ours || local_server_state(ours) == SERVER_ENDED))
        last_game_find(&game->last);
    if (hosting.recording && hosting.port == NOT_GIVEN) hosting.port = 0;
    if (!hosting.recording && game->last.folder[0]) hosting.state = game->last.folder;
    hosting.name = game->manager->joining.name;  // by which friends know it on the LAN
    manager_host(game->manager, &hosting);
}

// Of the flags, only those hold that are about the whole run and not about one game.
static void start_from_menu(LocalGame *game, const UiRequest *request, const char *scene) {
    HostingOptions hosting = {.resumes = request->kind == UI_CONTINUE,
                              .bind = game->flags->bind,
                              .port = game->flags->port,
                              .bots = NOT_GIVEN,
                              .password = game->flags->password,
                              .admin_password = game->flags->admin_password};
    const char *record_to = game->flags->record_to;
    struct stat status;
    if (record_to && stat(record_to, &status) == 0 && S_ISDIR(status.st_mode))
        hosting.record_to = record_to;
    if (!hosting.resumes) {
        hosting.scene = scene;
        hosting.mode = mode_name(request->mode);
        hosting.bots = request->bots;
        hosting.is_lab = request->is_lab;
        hosting.is_public = request->is_public;
    }
    if (request->password[0]) memcpy(hosting.password.text, request->password, MAX_PASSWORD_BYTES);
    local_game_start(game, hosting);
}

bool local_game_serve(LocalGame *game, const UiRequest *request, Mode mode) {
    UiRequestKind kind = request->kind;
    // No shell has seen what was typed on the screen.
    const char *home = strncmp(request->scene, "~/", 2) == 0 ? user_home_folder() : NULL;
    char scene[PATH_MAX];
    snprintf(scene, sizeof scene, "%s%s", home ? home : "", request->scene + (home ? 1 : 0));
    if ((kind == UI_HOST || kind == UI_CONTINUE) && !local_game_is_running(game->manager)) {
        start_from_menu(game, request, scene);
        return true;
    }

    // Each waits for the one before to succeed, so a game stays private if its password is refused.
    ServerCommand commands[3];
    size_t count = 0;
    char bots[16];
    snprintf(bots, sizeof bots, "%d", request->bots);
    if (kind == UI_CONTINUE) commands[count++] = (ServerCommand){SERVER_COMMAND_RESUME, NULL};
    if (kind == UI_HOST || kind == UI_SCENE)
        commands[count++] = (ServerCommand){SERVER_COMMAND_SCENE, scene};
    if (kind == UI_HOST && request->mode != mode)
        commands[count++] = (ServerCommand){SERVER_COMMAND_MODE, mode_name(request->mode)};
    if (kind == UI_HOST) commands[count++] = (ServerCommand){SERVER_COMMAND_BOTS, bots};
    if (kind == UI_PASSWORD || (kind == UI_OPEN && request->password[0]))
        commands[count++] = (ServerCommand){SERVER_COMMAND_PASSWORD, request->password};
    if (kind == UI_OPEN || kind == UI_CLOSE)
        commands[count++] = (ServerCommand){
            SERVER_COMMAND_LISTEN, hosting_address(&game->manager->hosting, kind == UI_OPEN)};
    return manager_command(game->manager, commands, count);
}

UiAccess local_game_access(const Listening *listening) {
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
