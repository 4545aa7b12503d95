// Loading the next world, saving the present one, and following the scene's file.
#pragma once

#include "server/host/host_state.h"

enum {
    MAX_SAVES = 1000,                        // in a run
    MAX_PLAYER_SAVES = 100,                  // after so many, only admins may save
    SAVE_INTERVAL_TICKS = TICKS_PER_SECOND,  // between the saves of players who are not admins
};

/// These two answer the asker when it is done. `name` is NULL for the present scene, as it was
/// loaded.
bool worlds_load(Host *host, Asker asker, const char *name, Error *error);
bool worlds_save(Host *host, Asker asker, Pose camera, Error *error);

/// As worlds_load, for the game that the state folder held when the server started.
bool worlds_resume(Host *host, Asker asker, Error *error);

/// Makes the first world: that game's if the flags ask for it, and otherwise the scene's.
bool worlds_load_first(Host *host, Error *error);

/// Call it once a world has begun, with the referee's and the recorder's knowledge. If it is a
/// saved game's, this brings back the rest of that game.
void worlds_finish_resuming(Host *host);

/// Call it between ticks. It finishes what is done, and begins what the referee or a changed file
/// calls for.
void worlds_attend(Host *host);

/// For a server that is stopping: gives a save that is under way a moment, and logs how it went.
void worlds_stop(Host *host);
