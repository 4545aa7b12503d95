// A game as the state folder keeps it. docs/hosting.md has the format.
#pragma once

#include "common/system/state_folder.h"
#include "server/game/modes/referee.h"

/// The --scene and --mode that a server was started with.
typedef struct {
    char scene[1024];  // safe text
    Mode mode;
} GameOrigin;

typedef struct {
    SavedGame head;
    GameOrigin origin;
    uint32_t bots;
    RoundProgress progress;
    SceneText scene;  // as it was loaded, for the next round
} StoredGame;

/// `world` is the world as it is now. It is not written once the round is over.
bool game_file_write(FILE *file, const StoredGame *game, const Scene *world);

/// Reads from the file's start. `world` is the scene to go on from, and is not parsed yet. The
/// caller frees both, but not after a failure. The error does not name the file.
bool game_file_read(FILE *file, StoredGame *game, SceneText *world, Error *error);

void stored_game_free(StoredGame *game);
