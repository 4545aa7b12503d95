// Writes the world to a new scene file, while it runs on.
#pragma once

#include "server/host/requester.h"

typedef struct SaveTask SaveTask;

/// All zeroes but for the folder has saved nothing.
typedef struct {
    const char *folder;
    SaveTask *task;  // while a world is being saved
    Requester requester;
    uint32_t count;
    Nanoseconds next_at;  // for a player who is not an admin
} Saver;

/// The scene starts with a view from `camera`. The file is named after the time, and never replaces
/// another. Neither a failure nor a kill leaves one.
bool saver_start(Saver *saver, Requester requester, const Game *game, Pose camera, Error *error);

/// If the save is over within `timeout`, it answers the requester. Returns false while one is still
/// under way.
bool saver_update(Saver *saver, Nanoseconds timeout);
