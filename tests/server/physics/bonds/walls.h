// Masonry for tests, and what its bonds bear.
#pragma once

#include "tests/server/physics/rig.h"

// Of a cube of stone, and of the bond on one of its faces.
#define EDGE 0.5f
#define MASS 200.0f
#define AREA (EDGE * EDGE)
#define MODULUS (EDGE * EDGE * EDGE / 6)

/// Gravity, and no ground.
tp_world_def midair(void);

/// Takes the position, and then any of a Solid's other fields by name.
#define add_cube(rig, ...) add_cube_solid(rig, (Solid){.at = __VA_ARGS__})
tp_body add_cube_solid(Rig *rig, Solid solid);

/// A fixed cube at the origin, and `count` more in a row from it. Returns the last.
tp_body add_beam(Rig *rig, int count, Vec3 direction, float mortar);

enum { MAX_STONES = 1200 };

typedef struct {
    int count;
    tp_body bodies[MAX_STONES];
    Vec3 homes[MAX_STONES];
} Stones;

/// Of stones 1 by 0.5 by 0.5 m in running bond, on the ground, along X and centred on `at`.
void add_wall(Rig *rig, Stones *stones, Vec3 at, int columns, int courses, float mass,
              float mortar);

/// A round tower of wedges, 0.4 m thick, about the Y axis.
void add_ring(Rig *rig, Stones *stones, float radius, int columns, int courses, float mortar);

/// How many are over `distance` metres from where they began.
int count_moved(const Rig *rig, const Stones *stones, float distance);

/// The first between the two, or one that is gone. `a` is null for the ground.
tp_bond bond_between(const Rig *rig, tp_body a, tp_body b);

/// Steps until every bond has been checked, and returns how many steps that took.
int settle(Rig *rig);

bool is_anchored(const Rig *rig, tp_body body);
