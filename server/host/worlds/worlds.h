// The world that is played in, and where the next comes from: a scene that is asked for, a change
// to the scene's file, or the saved game.
#pragma once

#include "server/host/requester.h"
#include "server/host/state/autosave.h"
#include "server/host/worlds/loader.h"

typedef struct {
    int64_t inode, size, seconds, nanoseconds;
} FileStamp;

/// All zeroes has not polled yet.
typedef struct {
    bool has_polled;
    FileStamp known, latest;
} FileWatch;

typedef enum {
    WORLD_REQUESTED,
    WORLD_RELOADED,  // for a change of the scene's file
    WORLD_NEXT_ROUND,
} WorldCause;

/// Its owner sets the first field, and others read the first six.
typedef struct {
    const LaunchFlags *launch;
    World present;
    Loader *loader;      // while the next world is being made
    StoredGame resumed;  // while that is a saved game's, and until worlds_end_resuming
    GameId resumed_id;
    WorldCause cause;  // of the next world

    Requester requester;  // of the next world
    StorePath resumed_from;
    FileWatch watch;
    Nanoseconds next_poll_at;
} Worlds;

/// Makes the first world: the saved game's if the flags ask for that, and otherwise the scene's. It
/// sets a damaged game aside, and tries the previous one.
bool worlds_load_first(Worlds *worlds, const HostFlags *flags, const Autosave *autosave,
                       Error *error);

/// For a program that is about to end. Accepts all zeroes.
void worlds_destroy(Worlds *worlds);

/// Begins to make the next world. `name` is NULL for the present scene, as it was loaded.
bool worlds_load(Worlds *worlds, Requester requester, const char *name, Error *error);

/// The same, for the referee. Call it on each tick until there is a loader.
void worlds_load_next_round(Worlds *worlds);

/// The same, for the state folder's game. `autosave` must not be busy.
bool worlds_resume(Worlds *worlds, Requester requester, const Autosave *autosave, Error *error);

/// Call it on each tick without a loader. While `is_wanted`, it loads the scene's file again when
/// that changes.
void worlds_watch_file(Worlds *worlds, Sessions *sessions, bool is_wanted, Nanoseconds now);

/// Gives the next world once it is made, for worlds_replace. It reports one that could not be.
bool worlds_take_next(Worlds *worlds, Sessions *sessions, World *next);

/// Takes over `next` in place of the present world.
void worlds_replace(Worlds *worlds, const World *next);

/// Then tells the log and the players, who know the scene as `shown_name`.
void worlds_announce(const Worlds *worlds, Sessions *sessions, const char *shown_name);

/// What tells a player what to do here. It is empty for a lesson, whose captions do that.
static inline const char *worlds_description(const Worlds *worlds) {
    const Game *game = &worlds->present.game;
    return game->lesson.count > 0 ? "" : game->challenge.description;
}

static inline bool worlds_is_resuming(const Worlds *worlds) {
    return worlds->resumed.scene.text != NULL;
}

/// Call it once the saved world has been recorded. From then on, the scene that `reset` and the
/// next round start from is the one that the saved game began with.
void worlds_end_resuming(Worlds *worlds);
