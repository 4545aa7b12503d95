// The benchmark scenes. The same code gives the same files on every machine.
#pragma once

#include <limits.h>
#include <stddef.h>

#include "common/base/error.h"

typedef enum {
    BENCH_PYRAMID,   // one island of 1,830 cubes, kept awake
    BENCH_ISLANDS,   // 196 small pyramids, 10,780 cubes, kept awake
    BENCH_PILE,      // 5,000 bodies of all shapes poured into a pit, kept awake
    BENCH_SIEGE,     // 10,000 bricks in 100 towers, under fire from 64 shooters
    BENCH_RAGDOLLS,  // 400 of them, 4,400 bodies and 4,000 joints, dropped in heaps and kept awake
    BENCH_NET,       // 4,096 balls and 8,128 ball joints that swing down from one edge, kept awake
    BENCH_ROCKS,     // 3,000 hulls of 16 points poured on a mesh of 20,000 triangles, kept awake
    BENCH_CUBES_10K,
    BENCH_CUBES_100K,
    BENCH_ASLEEP_100K,     // the same cubes, free to sleep, and always one shot flying between them
    BENCH_MORTARED_SIEGE,  // the siege, with bricks of 100 kg that are bonded
    BENCH_BUILDING,        // four bonded walls of 10,000 such bricks, under six shells a second
} BenchScene;

#define PIT_HALF_WIDTH 15.0f  // m, inside the walls of the pile
#define ASLEEP_TICKS 1200     // for which that scene has a shot in flight

typedef struct {
    char text[PATH_MAX];
} Path;

/// m: of the mesh under the rocks.
float bench_valley_height(float x, float z);

const char *bench_scene_name(BenchScene scene);

/// Writes FOLDER/NAME.json, and gives that path.
bool bench_scene_write(BenchScene scene, const char *folder, Path *path, Error *error);
