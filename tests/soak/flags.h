// The soak's command line, and the one that repeats a single seed of it.
#pragma once

#include "server/scene/built_in.h"
#include "tests/soak/evidence.h"

typedef struct {
    const char *program, *csv, *recordings;
    const char *scene;  // NULL for all the built-in ones
    int64_t players, seed, seeds, jobs, threads;
    double duration;
    bool uses_lab;
} SoakFlags;

/// As cli_read.
bool soak_flags_read(SoakFlags *flags, int argc, char **argv, ExitStatus *status);

/// Names the scene that a seed plays, in `buffer` if need be.
const char *soak_flags_scene(const SoakFlags *flags, uint64_t seed,
                             char buffer[BUILT_IN_NAME_SIZE]);

/// The caller frees it.
ShellLine soak_flags_command(const SoakFlags *flags, uint64_t seed);
