// A server's state folder, which it has locked. A thread does the writing, so that no disk holds up
// a tick.
#pragma once

#include "common/protocol/time.h"
#include "server/host/state/game_file.h"

typedef struct Store Store;

typedef struct {
    char text[PATH_MAX + 32];
} StorePath;

/// Returns NULL on failure, with errno as state_folder_hold leaves it.
Store *store_open(const char *folder, Error *error);

/// For a folder that cannot be written. It takes no lock, and never begins a write.
Store *store_open_read_only(const char *folder);

/// Lets the folder go, unless a write is still under way. Accepts NULL.
void store_close(Store *store);

const char *store_folder(const Store *store);
StorePath store_path(const Store *store, const char *file);

/// Adds the records of Par to `records`. A file that does not exist yet has none.
bool store_read_records(const Store *store, Records *records, Error *error);

// ---- The folder's game. No write may be under way. ----

/// Tells a game from the others of this run, through all its rounds and saves. 0 is none.
typedef uint64_t GameId;

GameId store_new_id(Store *store);

typedef struct {
    GameId id;
    bool is_played;  // or it cannot be read, and so may be
    bool is_readable;
    SavedGame head;
} GameEntry;

/// As it was last seen, and as it is now: someone may have put another file there.
GameEntry store_game(const Store *store);
GameEntry store_find_game(Store *store);

bool store_read_game(const Store *store, StoredGame *game, SceneText *world, Error *error);

/// Gives a damaged game a name of its own, and puts the previous game, if any, in its place.
bool store_set_aside(Store *store, StorePath *new_path, Error *error);

// ---- Writing ----

typedef struct {
    GameId id;
    StoredGame game;
    Scene world;
} GameSnapshot;

/// These add to the next write, even while one is under way. What a write fails to store waits for
/// the one after. An unplayed game never replaces a played one, and a played one that another game
/// replaces becomes the previous game. The store takes over `snapshot`, which is from malloc.
void store_put_game(Store *store, GameSnapshot *snapshot);
void store_put_records(Store *store, const Records *records);

/// Does nothing if nothing waits. No write may be under way.
void store_begin_write(Store *store);

bool store_is_writing(const Store *store);

/// Ends the write if it is done within `timeout`. Returns false if it has failed.
bool store_end_write(Store *store, Nanoseconds timeout, Error *error);
