// What a pair of general shapes needs beside its manifolds.
#pragma once

#include "server/physics/collision/general/patch.h"
#include "server/physics/collision/general/separation.h"

#define NO_SLOT UINT32_MAX

/// Where two bodies meet along one normal: a manifold in the making. It is in rows of four.
typedef struct {
    Vec3 normal;
    float distance;
    PatchPoint points[MANIFOLD_POINTS];  // in world axes, from B's centre; the nearest first
    float time;  // s at which a sweep saw the bodies meet; 0 if none was made, NEVER if it missed
    float friction, restitution;
    float inherits;  // 1 if its slot holds the same manifold from the last step
    BodyId a, b;
    uint32_t slot;
} Touch;

ASSERT_ROW(Touch, normal, distance);
ASSERT_ROW(PatchPoint, point, gap);
ASSERT_IN_ROW(Touch, time, inherits, 3);

/// A curved surface passes through its contact as it rolls, and does not take it along.
typedef struct {
    Vec3 passing_a;  // m/s
    float a_is_round;
    Vec3 passing_b;
    float is_given;  // 0 for a pair of primitives, whose bodies' radii say all this
    float radius;    // m: the lesser of those that roll, or 0
} Rolling;

ASSERT_ROW(Rolling, passing_a, a_is_round);
ASSERT_ROW(Rolling, passing_b, is_given);

typedef struct {
    alignas(64) Rolling rolling;
    uint32_t next;          // the slot of the same pair's next manifold, or NO_SLOT
    SeparationCache cache;  // in a pair's first
} ManifoldExtra;
