// Pairs of shapes in awkward poses, and what the library's colliders make of them.
#pragma once

#include "tests/server/physics/reference.h"

/// Each shape against the ground, and against each shape.
enum { KINDS_OF_PAIR = 9 };

/// With `on_ground`, `a` is a slab whose top stands for the ground.
typedef struct {
    Solid a, b;
    bool on_ground;
} Couple;

/// Orientations are random, parallel or nearly so. Centres are the same, in line or anywhere.
Couple random_couple(Random *random, int kind_of_pair);

/// Moves `b` along the true normal until the distance is as given.
Couple couple_at_distance(Couple couple, float distance);

typedef struct {
    Vec3 normal;
    float distance;
    int count;
    Vec3 point[4];  // on b's surface
    float gap[4];
} Collision;

/// Asks for the points whose gaps are below `reach`.
Collision collide(Couple couple, float reach);
