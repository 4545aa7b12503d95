#include "server/host/host_worlds.h"

#include <string.h>

#include "common/base/log.h"
#include "server/game/saved_scene.h"
#include "server/host/host_autosave.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"

#define SAVE_PATIENCE (500 * MILLISECOND)  // when the server stops

enum { LOOK_INTERVAL_TICKS = TICKS_PER_SECOND / 4 };

static bool check_is_idle(const Host *host, Error *error) {
    return !host->loader || error_fail(error, "a scene is loading already; try again when it has");
}

// ---- Resuming ----

static bool has_file_changed(const SceneText *saved) {
    SceneText now;
    if (built_in_scene_find(saved->name) || !scene_file_read(&now, saved->name, &(Error){0}))
        return false;
    bool differs = now.size != saved->size || memcmp(now.text, saved->text, now.size) != 0;
    scene_text_free(&now);
    return differs;
}

/// Whoever changes --scene, its file or --mode, as in a unit's settings, wants a new game.
static bool is_asked_for(const Host *host, const StoredGame *game) {
    const HostFlags *flags = &host->flags;
    const char *scene = host->autosave.origin.scene;
    if (flags->names_mode && flags->mode != game->origin.mode && flags->mode != game->head.mode)
        return false;
    if (!flags->names_scene) return true;
    return strcmp(scene, game->scene.name) == 0 ? !has_file_changed(&game->scene)
                                                : strcmp(scene, game->origin.scene) == 0;
}

/// Frees `start`.
static bool begin_resuming(Host *host, SceneText *start, Error *error) {
    host->loader = loader_restart(start, &host->flags.launch, error);
    host->is_reloading = false;
    scene_text_free(start);
    if (!host->loader) stored_game_free(&host->resumed);
    return host->loader != NULL;
}

bool worlds_resume(Host *host, Asker asker, Error *error) {
    Store *store = host->autosave.store;
    if (!store || !store_has_earlier_game(store))
        return error_fail(error, "no game had been saved when this server started");
    SceneText start;
    if (!check_is_idle(host, error)
        || !store_read_earlier_game(store, &host->resumed, &start, error))
        return false;
    host->loader_asker = asker;
    return begin_resuming(host, &start, error);
}

/// Waits for the loader.
static bool take_world(Host *host, World *world, Error *error) {
    bool is_loaded = loader_finish(host->loader, world, error);
    host->loader = NULL;
    if (!host->resumed.scene.text) return is_loaded;
    if (is_loaded) {
        referee_set_mode(&host->referee, host->resumed.head.mode);
        return true;
    }
    error_prefix(error, "%s: this saved game is damaged; move it away: ",
                 store_path(host->autosave.store, STATE_GAME_FILE).text);
    stored_game_free(&host->resumed);
    return false;
}

bool worlds_load_first(Host *host, Error *error) {
    Store *store = host->autosave.store;
    if (host->flags.is_resuming && store && store_has_earlier_game(store)) {
        SceneText start;
        if (!store_read_earlier_game(store, &host->resumed, &start, error)) return false;
        if (is_asked_for(host, &host->resumed))
            return begin_resuming(host, &start, error) && take_world(host, &host->world, error);
        log_info("the scene or the mode has changed, so the saved game of %s is not resumed",
                 host->resumed.head.scene.text);
        scene_text_free(&start);
        stored_game_free(&host->resumed);
        host->autosave.is_played = true;  // or the next start would pass this game over too
    }
    return world_load(&host->world, &host->flags.launch, error);
}

void worlds_finish_resuming(Host *host) {
    StoredGame *game = &host->resumed;
    HostFlags *flags = &host->flags;
    Autosave *autosave = &host->autosave;
    if (!game->scene.text) return;
    progress_restore(&game->progress, &host->referee, &host->world.game);
    SceneText start = host->world.scene;
    host->world.scene = game->scene;  // for `reset` and the next round
    game->scene = start;

    if (!flags->names_scene)
        memcpy(autosave->origin.scene, game->origin.scene, sizeof(game->origin.scene));
    if (!flags->names_mode) autosave->origin.mode = game->origin.mode;
    autosave->is_resumed = true;
    autosave->is_played |= game->head.is_played;
    log_info("resumed: %s, %s", host->scene_name.text,
             referee_describe(&host->referee, &host->world.game).text);

    Error error;
    if (!flags->names_bots && game->bots < flags->max_players
        && !opponents_set_count(&host->opponents, game->bots, &flags->address, &flags->password,
                                &error))
        host_fail(host, &error);
    stored_game_free(game);
}

// ---- Loading ----

bool worlds_load(Host *host, Asker asker, const char *name, Error *error) {
    if (!check_is_idle(host, error)) return false;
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
    if (!take_world(host, &world, &error)) {
        if (host->is_reloading) tell_of_bad_file(host, &error);
        host_answer(host, host->loader_asker, "%s (the game goes on)", error.message);
        return;
    }
    if (strcmp(world.scene.name, host->world.scene.name) != 0) host->scene_watch = (FileWatch){0};
    if (world.game.lesson.count > 0) host_autosave_hurry(host);  // since a lesson is not saved
    host_change_world(host, &world);
    log_info("new world: %s, with %u bodies", world.scene.name, world.game.body_count);
    Asker asker = host->loader_asker;
    host_answer(host, asker, "now playing %s",
                asker.is_console ? world.scene.name : host->scene_name.text);
    worlds_finish_resuming(host);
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
        log_warning("a world was still being saved, so it may have no file");
}
