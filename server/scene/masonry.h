// Stonework that is cut to a plan: a wall, four walls with bonded corners, or a round tower.
//
// Each side is divided along its length into cells of half a stone. A stone takes two of them, or
// one where it is squared off, or more as a lintel.
#pragma once

#include "server/scene/stones.h"

enum { MAX_OPENINGS = 32 };

typedef enum { PLAN_WALL, PLAN_ROOM, PLAN_RING } MasonryPlan;

typedef struct {
    uint32_t side;             // of a room: the one at +Z, and then +X, -Z and -X
    uint32_t cell, cells;      // its first, and how many
    uint32_t course, courses;  // the same
} Opening;

/// The two end cells of a room's side are its corners, as wide as the wall is thick.
typedef struct {
    float length;  // m, or 0 in a ring
    float cell;    // m: the width of one that is no corner; in a ring, at the foot's outside
    uint32_t cells;
} MasonrySide;

/// It stands on y = 0, centred on the Y axis. A ring's first cell begins at +Z.
typedef struct {
    MasonryPlan plan;
    MasonrySide sides[2];  // along X, or the ring; and a room's along Z
    uint32_t courses, gable_courses;
    float height, gable;       // m: of the courses, and of the gable above them
    float thickness, gap;      // m
    float radius, top_radius;  // m to a ring's outside
    bool has_battlements;
    uint32_t opening_count;
    Opening openings[MAX_OPENINGS];
} Masonry;

/// Its cost follows the cells of all the courses.
uint64_t masonry_stone_count(const Masonry *masonry);

/// Adds them from the bottom up. The problem is that of a hull that could not be made.
tp_problem masonry_lay(const Masonry *masonry, ShapeLibrary *shapes, Stones *stones);
