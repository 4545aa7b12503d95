#include "server/host/host_worlds.h"

#include <string.h>

#include "common/base/log.h"
#include "server/lab/saved_scene.h"
#include "server/scenes/built_in.h"

#define SAVE_PATIENCE (500 * MILLISECOND)  // when the server stops

enum { LOOK_INTERVAL_TICKS = TICKS_PER_SECOND / 4 };

// ---- Loading ----

bool worlds_load(Host *host, Asker asker, const char *name, Error *error) {
    if (host->loader) return error_fail(error, "a scene is loading already; try again when it has");
    host->loader = name ? loader_start(name, &host->flags.launch, error)
                        : loader_restart(&host->world.scene, &host->flags.launch, error);
    host->loader_asker = asker;
    host->is_reloading = false;
    return host->loader != NULL;
}

/// Whoever is editing the file may be any of the players, who are not told its folder.
static void tell_of_bad_file(Host *host, const Error *error) {
    log_warning("%s (the game goes on)", error->message);
    const char *path = host->world.scene.name, *slash = strrchr(path, '/');
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    sessions_say(host->sessions, strncmp(error->message, path, folder) == 0
                                     ? error->message + folder
                                     : "the scene's file has changed, and cannot be loaded");
}

static void finish_loading(Host *host) {
    World world;
    Error error;
    bool is_loaded = loader_finish(host->loader, &world, &error);
    host->loader = NULL;
    if (!is_loaded) {
        if (host->is_reloading) tell_of_bad_file(host, &error);
        host_answer(host, host->loader_asker, "%s (the game goes on)", error.message);
        return;
    }
    if (strcmp(world.scene.name, host->world.scene.name) != 0) host->scene_watch = (FileWatch){0};
    host_change_world(host, &world);
    log_info("new world: %s, with %u bodies", world.scene.name, world.game.body_count);
    Asker asker = host->loader_asker;
    host_answer(host, asker, "now playing %s",
                asker.is_console ? world.scene.name : host->scene_name.text);
    if (host->is_reloading) sessions_say(host->sessions, "the scene's file has changed");
}

static void follow_file(Host *host) {
    const char *name = host->world.scene.name;
    if (!host->lab_use.is_in_reach || host->referee.round.mode != MODE_SANDBOX) {
        host->scene_watch.has_looked = false;
        return;
    }
    bool is_due = !host->scene_watch.has_looked || host->ticks.count % LOOK_INTERVAL_TICKS == 0;
    if (!is_due || built_in_scene_find(name) || !file_watch_look(&host->scene_watch, name)) return;
    Error error;
    host->is_reloading = worlds_load(host, (Asker){0}, name, &error);
    if (!host->is_reloading) tell_of_bad_file(host, &error);
}

// ---- Saving ----

bool worlds_save(Host *host, Asker asker, Pose camera, Error *error) {
    if (host->saver || (!asker.is_admin && host->ticks.count < host->next_save_tick))
        return error_fail(error, "the world has only just been saved; try again in a moment");
    uint32_t most = asker.is_admin ? MAX_SAVES : MAX_PLAYER_SAVES;
    if (host->saves >= most)
        return error_fail(error, "%u saves are the most until the server is restarted", most);
    Scene scene = scene_of_game(&host->world.game, camera);
    host->saver = saver_start(&scene, host->flags.save_folder, error);
    host->saver_asker = asker;
    host->next_save_tick = host->ticks.count + SAVE_INTERVAL_TICKS;
    return host->saver != NULL;
}

static void finish_saving(Host *host) {
    SavedName name;
    Error error;
    bool is_saved = saver_finish(host->saver, &name, &error);
    host->saver = NULL;
    if (!is_saved) {
        log_warning("%s", error.message);
        host_answer(host, host->saver_asker, "%s", error.message);
        return;
    }
    host->saves++;
    log_info("saved: %s/%s", host->flags.save_folder, name.text);
    host_answer(host, host->saver_asker, "saved the world as %s", name.text);
}

void worlds_attend(Host *host) {
    if (host->cinema) return;
    if (host->saver && saver_is_done(host->saver)) finish_saving(host);
    if (host->loader) {
        if (loader_is_done(host->loader)) finish_loading(host);
    } else if (host->referee.wants_reset) {
        worlds_load(host, (Asker){0}, NULL, &(Error){0});  // or else on the next tick
    } else {
        follow_file(host);
    }
}

void worlds_stop(Host *host) {
    if (!host->saver) return;
    if (saver_wait(host->saver, SAVE_PATIENCE))
        finish_saving(host);
    else
        log_warning("a world was still being saved, so its file may be incomplete");
}
