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

/// Lets the folder go, unless a write is still under way. Accepts NULL.
void store_close(Store *store);

const char *store_folder(const Store *store);
StorePath store_path(const Store *store, const char *file);

bool store_read_records(const Store *store, Records *records, Error *error);

/// The game that the folder held when it was opened, whatever has been written since.
bool store_has_earlier_game(const Store *store);
bool store_read_earlier_game(Store *store, StoredGame *game, SceneText *world, Error *error);

/// Whether the folder's game is still an earlier server's, and somebody had played it.
bool store_holds_earlier_play(const Store *store);

/// What to write. Either part may be missing.
typedef struct {
    bool has_game, has_records;
    StoredGame game;
    Scene world;
    bool is_resumed;  // it goes on from the earlier game, which otherwise is set aside
    Records records;
} StoreChanges;

/// Takes over `changes`, which is from malloc. No write may be under way.
void store_begin_write(Store *store, StoreChanges *changes);

bool store_is_writing(const Store *store);

/// Ends the write if it is done within `timeout`. Returns false if it has failed.
bool store_end_write(Store *store, Nanoseconds timeout, Error *error);
