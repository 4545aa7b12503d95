// From the command line to a running game, for every subcommand that has one.
#pragma once

#include "server/game/game.h"
#include "server/host/output/chosen_bodies.h"

/// The flags that every such subcommand shares. Zero and NULL stand for the defaults.
typedef struct {
    const char *scene;  // a built-in scene's name, or a path
    int64_t threads, iterations;
    const char *simd;
} LaunchFlags;

// clang-format off
/// Rows for a table of CliOption: the flags that do not change a game's bits.
#define LAUNCH_MACHINE_OPTIONS(flags)                                                              \
    {"--threads", "N", "threads for the physics (default: one per CPU, at most 8)",                \
     .integer = &(flags)->threads, .min = 1, .max = TP_MAX_THREADS},                               \
    {"--simd", "NAME", "portable, sse2, avx2, avx512 or neon (default: the widest here)",          \
     .text = &(flags)->simd, .words = "portable sse2 avx2 avx512 neon"}

/// Rows for every flag but the scene.
#define LAUNCH_OPTIONS(flags)                                                                      \
    LAUNCH_MACHINE_OPTIONS(flags),                                                                 \
    {"--iterations", "N", "the contact solver's substeps in a tick (default: the scene's, or 8)",  \
     .integer = &(flags)->iterations, .min = 1, .max = TP_MAX_ITERATIONS}
// clang-format on

/// Loads the scene and creates its game. A failure is bad input.
bool launch_game(Game *game, const LaunchFlags *flags, Error *error);

/// The same, and finds the bodies of `list`, which is the value of --bodies or NULL.
bool launch_game_choosing(Game *game, const LaunchFlags *flags, const char *list,
                          ChosenBodies *chosen, Error *error);

/// What the flags ask of a game. A failure is bad input.
bool launch_options(GameOptions *options, const LaunchFlags *flags, Error *error);

/// Refuses an output file, which may be NULL, that would overwrite the scene. That is bad input.
bool launch_check_output(const LaunchFlags *flags, const char *path, Error *error);
