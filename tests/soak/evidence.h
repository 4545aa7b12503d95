// What a failed run leaves behind: a recording of its last world, and the command that repeats it.
#pragma once

#include <limits.h>

#include "server/timeline/recording/recorder.h"

/// Written as the run goes, so that it outlives a crash. All zeroes records nothing.
typedef struct {
    char path[PATH_MAX];  // empty when there is no file
    Recorder *recorder;
    bool has_world;
} Evidence;

/// Makes a file in `folder`, under a name that nothing has. A failure is bad input.
bool evidence_open(Evidence *evidence, const char *folder, uint64_t seed, Error *error);

/// Drops any earlier world, so that a night's run does not fill the disk.
void evidence_begin_world(Evidence *evidence, const SceneText *scene, Game *game);

void evidence_tick(Evidence *evidence, Game *game, const GameCommands *commands);

/// Call it before the game is destroyed.
void evidence_close(Evidence *evidence, Game *game);

/// Removes the file, once it is closed.
void evidence_discard(Evidence *evidence);

typedef ARRAY(char) ShellLine;

/// Appends one word, quoted so that a shell reads it back and a terminal acts on none of it.
/// `items` is then a string.
void shell_line_add(ShellLine *line, const char *word);
