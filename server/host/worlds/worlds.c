#include "server/host/worlds/worlds.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"

#define POLL_INTERVAL (250 * MILLISECOND)

static bool check_is_idle(const Worlds *worlds, Error *error) {
    return !worlds->loader
           || error_fail(error, "a scene is loading already; try again when it has");
}

/// `loader` is NULL if it could not start.
static bool await_loader(Worlds *worlds, Loader *loader, Requester requester) {
    worlds->loader = loader;
    worlds->requester = requester;
    worlds->cause = WORLD_REQUESTED;
    return loader != NULL;
}

/// Waits for the loader.
static bool finish_loading(Worlds *worlds, World *world, Error *error) {
    bool is_loaded = loader_finish(worlds->loader, world, error);
    worlds->loader = NULL;
    if (is_loaded || !worlds_is_resuming(worlds)) return is_loaded;
    error_prefix(error,
                 "%s: this saved game is damaged; move it away: ", worlds->resumed_from.text);
    stored_game_free(&worlds->resumed);
    return false;
}

void worlds_destroy(Worlds *worlds) {
    loader_abandon(worlds->loader);
    stored_game_free(&worlds->resumed);
    world_destroy(&worlds->present);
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

/// Whoever changes --scene, its file or --mode, as in a service's settings, wants a new game.
static bool is_asked_for(const StoredGame *game, const HostFlags *flags, const char *scene) {
    if (flags->names_mode && flags->mode != game->origin.mode && flags->mode != game->head.mode)
        return false;
    if (!flags->names_scene) return true;
    return strcmp(scene, game->scene.name) == 0 ? !has_file_changed(&game->scene)
                                                : strcmp(scene, game->origin.scene) == 0;
}

/// Frees `start`.
static bool begin_resuming(Worlds *worlds, Requester requester, const Store *store,
                           SceneText *start, Error *error) {
    worlds->resumed_from = store_path(store, STATE_GAME_FILE);
    worlds->resumed_id = store_game(store).id;
    bool has_begun = await_loader(worlds, loader_restart(start, worlds->launch, error), requester);
    scene_text_free(start);
    if (!has_begun) stored_game_free(&worlds->resumed);
    return has_begun;
}

bool worlds_resume(Worlds *worlds, Requester requester, const Autosave *autosave, Error *error) {
    Store *store = autosave->store;
    GameId saved = store ? store_find_game(store).id : 0;
    if (!saved) return error_fail(error, "no game has been saved");
    if (saved == autosave->id) return error_fail(error, "the saved game is the one being played");
    SceneText start;
    return check_is_idle(worlds, error) && store_read_game(store, &worlds->resumed, &start, error)
           && begin_resuming(worlds, requester, store, &start, error);
}

typedef enum { RESUME_DONE, RESUME_UNWANTED, RESUME_DAMAGED, RESUME_FAILED } ResumeOutcome;

static ResumeOutcome resume_first(Worlds *worlds, const HostFlags *flags, const Autosave *autosave,
                                  Error *error) {
    Store *store = autosave->store;
    SceneText start;
    if (!store_read_game(store, &worlds->resumed, &start, error)) {
        bool is_ours = !store_game(store).head.is_too_new
                       && access(store_path(store, STATE_GAME_FILE).text, R_OK) == 0;
        return is_ours ? RESUME_DAMAGED : RESUME_FAILED;
    }
    if (is_asked_for(&worlds->resumed, flags, autosave->origin.scene)) {
        if (!begin_resuming(worlds, (Requester){0}, store, &start, error)) return RESUME_FAILED;
        return finish_loading(worlds, &worlds->present, error) ? RESUME_DONE : RESUME_DAMAGED;
    }
    log_info("the scene or the mode has changed, so the saved game of %s is not resumed",
             worlds->resumed.head.scene.text);
    scene_text_free(&start);
    stored_game_free(&worlds->resumed);
    return RESUME_UNWANTED;
}

bool worlds_load_first(Worlds *worlds, const HostFlags *flags, const Autosave *autosave,
                       Error *error) {
    // First, so that a wrong flag is not taken for damage.
    if (!launch_options(&(GameOptions){0}, worlds->launch, error)) return false;
    Store *store = flags->is_resuming ? autosave->store : NULL;
    while (store && store_find_game(store).id) {
        ResumeOutcome outcome = resume_first(worlds, flags, autosave, error);
        if (outcome == RESUME_DONE || outcome == RESUME_FAILED) return outcome == RESUME_DONE;
        if (outcome == RESUME_UNWANTED) break;
        StorePath path;
        if (!store_set_aside(store, &path, error)) {
            log_error("%s", error->message);
            break;
        }
        log_error("a saved game is damaged, and has been set aside as %s", path.text);
    }
    return world_load(&worlds->present, worlds->launch, error);
}

void worlds_end_resuming(Worlds *worlds) {
    SceneText *scene = &worlds->present.scene, *first = &worlds->resumed.scene, start = *scene;
    *scene = (SceneText){start.name, first->text, first->size};  // others have borrowed the name
    first->text = start.text;
    stored_game_free(&worlds->resumed);
}

// ---- The next world ----

bool worlds_load(Worlds *worlds, Requester requester, const char *name, Error *error) {
    if (!check_is_idle(worlds, error)) return false;
    Loader *loader = name ? loader_start(name, worlds->launch, error)
                          : loader_restart(&worlds->present.scene, worlds->launch, error);
    return await_loader(worlds, loader, requester);
}

void worlds_load_next_round(Worlds *worlds) {
    if (worlds_load(worlds, (Requester){0}, NULL, &(Error){0})) worlds->cause = WORLD_NEXT_ROUND;
}

/// Whoever is editing the file may be any of the players, who are not told its folder.
static void tell_of_bad_file(Sessions *sessions, const char *path, const Error *error) {
    log_warning("%s (the game goes on)", error->message);
    const char *slash = strrchr(path, '/');
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    sessions_say(sessions, strncmp(error->message, path, folder) == 0
                               ? error->message + folder
                               : "the scene's file has changed, and cannot be loaded");
}

/// True once for each change, when two polls in a row agree: so not while it is being written. What
/// is missing, or is no ordinary file, has not changed.
static bool poll_file(FileWatch *watch, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    FileStamp now = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    if (!watch->has_polled) *watch = (FileWatch){true, now, now};
    bool has_settled = memcmp(&now, &watch->latest, sizeof now) == 0;
    watch->latest = now;
    if (!has_settled || memcmp(&now, &watch->known, sizeof now) == 0) return false;
    watch->known = now;
    return true;
}

void worlds_watch_file(Worlds *worlds, Sessions *sessions, bool is_wanted, Nanoseconds now) {
    const char *name = worlds->present.scene.name;
    if (!is_wanted) worlds->watch.has_polled = false;
    if (!is_wanted || (worlds->watch.has_polled && now < worlds->next_poll_at)) return;
    worlds->next_poll_at = now + POLL_INTERVAL;
    if (built_in_scene_find(name) || !poll_file(&worlds->watch, name)) return;
    Error error;
    if (worlds_load(worlds, (Requester){0}, name, &error))
        worlds->cause = WORLD_RELOADED;
    else
        tell_of_bad_file(sessions, name, &error);
}

bool worlds_take_next(Worlds *worlds, Sessions *sessions, World *next) {
    Error error;
    if (!worlds->loader || !loader_is_done(worlds->loader)) return false;
    if (finish_loading(worlds, next, &error)) return true;
    if (worlds->cause == WORLD_RELOADED)
        tell_of_bad_file(sessions, worlds->present.scene.name, &error);
    reply(worlds->requester, "%s (the game goes on)", error.message);
    return false;
}

void worlds_replace(Worlds *worlds, const World *next) {
    if (strcmp(next->scene.name, worlds->present.scene.name) != 0) worlds->watch = (FileWatch){0};
    world_destroy(&worlds->present);
    worlds->present = *next;
}

void worlds_announce(const Worlds *worlds, Sessions *sessions, const char *shown_name) {
    const char *path = worlds->present.scene.name;
    log_info("new world: %s, with %u bodies", path, worlds->present.game.body_count);
    if (worlds->requester.is_console) reply(worlds->requester, "now playing %s", path);
    if (worlds->cause == WORLD_RELOADED) sessions_say(sessions, "the scene's file has changed");
    if (worlds->cause != WORLD_REQUESTED) return;
    Line line;
    snprintf(line.text, sizeof line.text, "now playing %s%s", shown_name,
             worlds_is_resuming(worlds) ? ", from the saved game" : "");
    sessions_say(sessions, line.text);
}
