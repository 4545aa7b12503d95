// Writes a scene to a new file on a thread of its own, while the world runs on.
#pragma once

#include "common/protocol/time.h"
#include "server/scene/scene.h"

typedef struct Saver Saver;

typedef struct {
    char text[48];
} SavedName;

/// Takes over `scene`, and borrows `folder`. The file is named after the time, and never replaces
/// another. Returns NULL on failure.
Saver *saver_start(Scene *scene, const char *folder, Error *error);

bool saver_is_done(const Saver *saver);

/// Returns whether it is done, after `patience` at most.
bool saver_wait(const Saver *saver, Nanoseconds patience);

/// Waits until the file is on the disk, and frees the saver. Neither the name nor the error has the
/// folder. Neither a failure nor a kill leaves a file.
bool saver_finish(Saver *saver, SavedName *name, Error *error);
