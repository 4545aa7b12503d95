// The folder in which a server keeps what must outlast it. docs/hosting.md lists its files. The
// server holds it, and a client looks into it to offer Continue.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "common/base/error.h"
#include "common/protocol/round.h"
#include "common/protocol/words.h"

#define STATE_FORMAT 1
#define STATE_GAME_FILE "game"

// The server logs these when its folder's game becomes another, played one, and when that ends.
#define RESUME_OFFERED "resume would bring back the saved game of "
#define RESUME_WITHDRAWN "resume would bring back no other played game"

/// The first line of a game's file.
typedef struct {
    Name scene;  // without its folder
    Mode mode;
    int64_t saved_at;  // Unix seconds
    bool is_played;    // somebody has fired in it or changed it
    bool is_too_new;   // a later release wrote it, so nothing else could be read
} SavedGame;

/// The user's state folder of that name, or else the first of NAME-2, NAME-3 and so on that no
/// running server holds. It need not exist.
bool state_folder_choose(const char *name, char path[PATH_MAX], Error *error);

/// Makes the folder if it is missing, and locks it until the descriptor that is returned is closed
/// or the process ends. Returns -1 on failure, with errno EAGAIN if another server holds it.
int state_folder_hold(const char *folder, Error *error);

/// Whether the folder has a game that somebody has played.
bool state_folder_peek(const char *folder, SavedGame *saved);

/// The error does not name the file.
bool saved_game_read_head(FILE *file, SavedGame *saved, Error *error);
bool saved_game_write_head(FILE *file, const SavedGame *saved);
