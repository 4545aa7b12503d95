// What `topple-server reel` writes and `topple render` reads: every tick of a world, exactly, and
// as fast as it is taken. It passes only between two programs of one build, so it is plain structs.
//
//     ReelStart | ReelTick | bodies | shots | impacts | ReelTick | ...
#pragma once

#include "common/protocol/impact.h"
#include "common/protocol/limits.h"
#include "common/protocol/world.h"

#define REEL_SIGNATURE "Topple reel 1, " TOPPLE_VERSION
#define REEL_ENDLESS UINT64_MAX

enum { REEL_MAX_BODIES = MAX_BODIES + MAX_PROPS };

typedef struct {
    char signature[40];
    uint64_t last_tick;  // of a recording; REEL_ENDLESS for a scene
} ReelStart;

/// Those before the first that was asked for are empty, and may skip: they only show progress.
typedef struct {
    uint64_t tick;
    bool is_cut;        // nothing leads up to it from the tick before
    bool is_new_world;  // as the first that was asked for is
    bool has_ground;
    Pose start_view;
    uint32_t body_count, shot_count, impact_count;  // at most MAX_SHOTS and MAX_IMPACTS
    char notice[400];                               // for the user; mostly empty
} ReelTick;

/// They rise by id.
typedef struct {
    uint32_t id;
    Pose pose;
    Look look;
} ReelBody;

/// The oldest come first.
typedef struct {
    uint32_t id;
    ShotType type;
    Vec3 position;
} ReelShot;
